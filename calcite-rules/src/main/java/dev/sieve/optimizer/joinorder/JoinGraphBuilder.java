package dev.sieve.optimizer.joinorder;

import static java.util.Objects.requireNonNull;

import dev.sieve.logical.JoinParts;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.Sources;
import dev.sieve.optimizer.joinorder.JoinGraph.Attachment;
import dev.sieve.optimizer.joinorder.JoinGraph.Condition;
import dev.sieve.optimizer.joinorder.JoinGraph.EqualColumns;
import dev.sieve.optimizer.joinorder.JoinGraph.Relation;
import dev.sieve.scalar.ColumnEquality;
import dev.sieve.scalar.Fallibility;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Takes a tree of joins, with the filters and projections between them, apart into a {@link
 * JoinGraph}. Any other node is a relation, and so is the side of an outer, semi, anti or mark join
 * whose rows are not kept.
 */
final class JoinGraphBuilder {
  private final RexBuilder rex;
  private final UnaryOperator<RelNode> orderWithin;
  private final boolean local;
  private final List<Relation> relations = new ArrayList<>();
  private final List<Condition> conditions = new ArrayList<>();
  private final List<Set<RexInputRef>> equal = new ArrayList<>();

  /** The groups of relations that the conditions so far have tied together. */
  private final List<ImmutableBitSet> tied = new ArrayList<>();

  private int width;

  private JoinGraphBuilder(RelNode tree, UnaryOperator<RelNode> orderWithin) {
    this.rex = Nodes.rex(tree);
    this.orderWithin = orderWithin;
    this.local = Sources.isLocal(tree);
  }

  /** Builds the graph of a tree. {@code orderWithin} is applied to each relation. */
  static JoinGraph build(RelNode tree, UnaryOperator<RelNode> orderWithin) {
    JoinGraphBuilder builder = new JoinGraphBuilder(tree, orderWithin);
    List<RexNode> outputs = builder.add(tree);
    List<EqualColumns> equalities = builder.equal.stream().map(builder::onePerRelation).toList();
    return new JoinGraph(builder.relations, builder.conditions, equalities, outputs);
  }

  /** Whether the node is a join that may move, or a filter or projection over one. */
  static boolean isJoinTree(RelNode rel) {
    JoinParts join = JoinParts.of(rel);
    if (join != null) {
      return join.isMovable() && join.type() != JoinRelType.FULL;
    }
    return (rel instanceof LogicalFilter || rel instanceof LogicalProject)
        && isJoinTree(rel.getInput(0))
        && Nodes.isMovable(rel)
        && (rel instanceof Filter || canRise((Project) rel));
  }

  /** A projection that rises above joins may see more rows, so it must be of cheap operators. */
  private static boolean canRise(Project project) {
    return project.getProjects().stream()
            .allMatch(column -> Fallibility.of(column) == Fallibility.NONE)
        && mergedSize(project) <= Scalars.MAX_NODES;
  }

  /** A bound on the size of a column once the projections of a tree of joins are merged. */
  private static double mergedSize(RelNode rel) {
    if (!(rel instanceof Project || rel instanceof Filter || JoinParts.of(rel) != null)) {
      return 1;
    }
    int own =
        rel instanceof Project project
            ? project.getProjects().stream().mapToInt(RexNode::nodeCount).max().orElse(1)
            : 1;
    return own * rel.getInputs().stream().mapToDouble(JoinGraphBuilder::mergedSize).max().orElse(1);
  }

  /** Adds a tree, and returns its columns. */
  private List<RexNode> add(RelNode rel) {
    if (!isJoinTree(rel)) {
      return addRelation(orderWithin.apply(rel));
    }
    if (rel instanceof Project project) {
      return Scalars.substitute(rex, project.getProjects(), add(project.getInput()));
    }
    if (rel instanceof Filter filter) {
      List<RexNode> columns = add(filter.getInput());
      addConditions(RelOptUtil.conjunctions(filter.getCondition()), columns);
      return columns;
    }
    JoinParts join = requireNonNull(JoinParts.of(rel));
    if (join.type() != JoinRelType.INNER) {
      return addAttached(join);
    }
    List<RexNode> columns = Scalars.concat(add(join.left()), add(join.right()));
    addConditions(join.conditions(), columns);
    return columns;
  }

  private List<RexNode> addRelation(RelNode rel) {
    List<RexNode> columns = RexUtil.shift(Nodes.fields(rel), width);
    tied.add(ImmutableBitSet.of(relations.size()));
    relations.add(new Relation(rel, width, null));
    width += columns.size();
    return columns;
  }

  private List<RexNode> addAttached(JoinParts join) {
    boolean flipped = join.type() == JoinRelType.RIGHT;
    int first = relations.size();
    List<RexNode> kept = add(flipped ? join.right() : join.left());
    int index = relations.size();
    int offset = width;
    RelNode rel = orderWithin.apply(flipped ? join.left() : join.right());
    List<RexNode> own = addRelation(rel);
    List<RexNode> on =
        Scalars.substitute(
            rex,
            join.conditions(),
            flipped ? Scalars.concat(own, kept) : Scalars.concat(kept, own));
    ImmutableBitSet required = relationsOf(RelOptUtil.InputFinder.bits(on, null)).clear(index);
    if (!on.stream().allMatch(Fallibility::isHarmless)) {
      required = ImmutableBitSet.range(first, index);
    }
    JoinParts written =
        flipped ? new JoinParts(join.node(), JoinRelType.LEFT, join.conditions()) : join;
    relations.set(index, new Relation(rel, offset, new Attachment(written, on, required)));
    JoinGraph.merge(
        tied, required.isEmpty() ? ImmutableBitSet.range(first, index + 1) : required.set(index));

    // The join's own row type says which of the new columns have become nullable.
    List<RexNode> added = new ArrayList<>();
    for (int i = 0; i < Nodes.width(join.node()) - kept.size(); i++) {
      RelDataType type = Nodes.field(join.node(), flipped ? i : kept.size() + i).getType();
      added.add(new RexInputRef(join.type() == JoinRelType.LEFT_MARK ? width++ : offset + i, type));
    }
    return flipped ? Scalars.concat(added, kept) : Scalars.concat(kept, added);
  }

  private void addConditions(List<RexNode> written, List<RexNode> columns) {
    for (RexNode condition : Scalars.substitute(rex, written, columns)) {
      ImmutableBitSet used = relationsOf(Scalars.inputs(condition));
      ColumnEquality equality = ColumnEquality.of(condition);
      if (equality != null
          && (local || equality.isPortable())
          && used.asList().stream().allMatch(i -> relations.get(i).attachment() == null)) {
        addEquality(equality);
      } else if (used.isEmpty()) {
        // A constant condition goes to all that it was written above, or it could pass an outer
        // join.
        conditions.add(
            new Condition(
                condition, ImmutableBitSet.range(relations.size()), List.of(), List.of()));
      } else {
        List<ImmutableBitSet> guards =
            Fallibility.of(condition) == Fallibility.NONE
                ? List.of()
                : tied.stream().filter(used::intersects).toList();
        conditions.add(
            new Condition(
                condition, used.union(ImmutableBitSet.union(guards)), guards, operands(condition)));
      }
      JoinGraph.merge(tied, used);
    }
  }

  private List<ImmutableBitSet> operands(RexNode condition) {
    if (Scalars.withoutTruthTest(condition) instanceof RexCall call
        && (call.isA(SqlKind.EQUALS) || call.isA(SqlKind.IS_NOT_DISTINCT_FROM))) {
      List<ImmutableBitSet> operands =
          call.operands.stream().map(o -> relationsOf(Scalars.inputs(o))).toList();
      return operands.stream().anyMatch(ImmutableBitSet::isEmpty) ? List.of() : operands;
    }
    return List.of();
  }

  private void addEquality(ColumnEquality equality) {
    Set<RexInputRef> merged = new TreeSet<>(Comparator.comparingInt(RexInputRef::getIndex));
    merged.add(equality.first());
    merged.add(equality.second());
    equal.removeIf(
        group -> {
          boolean overlaps = group.contains(equality.first()) || group.contains(equality.second());
          if (overlaps) {
            merged.addAll(group);
          }
          return overlaps;
        });
    equal.add(merged);
  }

  /** Two equal columns of one relation become a condition on that relation. */
  private EqualColumns onePerRelation(Set<RexInputRef> group) {
    Map<Integer, RexInputRef> columns = new HashMap<>();
    for (RexInputRef column : group) {
      int relation = JoinGraph.indexOf(relations, column.getIndex());
      RexInputRef other = columns.putIfAbsent(relation, column);
      if (other != null) {
        RexNode same = new ColumnEquality(other, column).toCondition(rex);
        conditions.add(0, new Condition(same, ImmutableBitSet.of(relation), List.of(), List.of()));
      }
    }
    return new EqualColumns(ImmutableBitSet.of(columns.keySet()), columns);
  }

  private ImmutableBitSet relationsOf(ImmutableBitSet columns) {
    return JoinGraph.relationsOf(relations, columns);
  }
}
