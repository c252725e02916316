package dev.sieve.optimizer.joinorder;

import static java.util.Objects.requireNonNull;

import dev.sieve.logical.JoinParts;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.optimizer.joinorder.JoinGraph.Attachment;
import dev.sieve.optimizer.joinorder.JoinGraph.Condition;
import dev.sieve.optimizer.joinorder.JoinGraph.EqualColumns;
import dev.sieve.optimizer.joinorder.JoinGraph.Relation;
import dev.sieve.scalar.ColumnEquality;
import dev.sieve.scalar.Distances;
import dev.sieve.scalar.Volatility;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Pair;

/**
 * Makes the logical nodes of a {@link JoinTree}, with each condition at the first join that can
 * test it.
 */
record JoinAssembler(JoinGraph graph, JoinSizes sizes, RexBuilder rex) {
  /** A node, and the graph's number for each of its fields. */
  private record Part(RelNode rel, List<Integer> columns) {}

  /** The nodes of the tree, beneath a projection that restores the row as it was written. */
  RelNode assemble(JoinTree tree, RelDataType rowType) {
    Part whole = part(tree);
    return Nodes.project(
        whole.rel(), over(graph.outputs(), whole.columns(), Nodes.fields(whole.rel())), rowType);
  }

  private Part part(JoinTree tree) {
    if (tree.isLeaf()) {
      Relation relation = graph.relations().get(tree.first());
      Part leaf = new Part(relation.rel(), relation.columns().asList());
      return relation.attachment() != null
          ? leaf
          : filter(
              leaf,
              graph.conditions().stream()
                  .filter(c -> c.required().equals(tree.relations()))
                  .toList());
    }
    JoinTree left = tree.inputs().get(0);
    JoinTree right = tree.inputs().get(1);
    Relation last = graph.relations().get(right.first());
    Attachment attachment = right.isLeaf() ? last.attachment() : null;
    if (attachment == null) {
      return inner(left, right, tree.relations());
    }
    Part joined =
        join(part(left), part(right), attachment.conditions(), attachment.written()::with);
    List<Integer> columns =
        new ArrayList<>(joined.columns().subList(0, Nodes.width(joined.rel().getInput(0))));
    if (attachment.written().type() == JoinRelType.LEFT_MARK) {
      columns.add(last.mark());
    } else if (attachment.written().type().projectsRight()) {
      columns.addAll(last.columns().asList());
    }
    return filter(
        new Part(joined.rel(), columns),
        graph.conditions().stream()
            .filter(
                c ->
                    tree.relations().contains(c.required())
                        && c.required().intersects(right.relations()))
            .toList());
  }

  private Part inner(JoinTree leftTree, JoinTree rightTree, ImmutableBitSet both) {
    ImmutableBitSet left = leftTree.relations();
    ImmutableBitSet right = rightTree.relations();
    List<RexNode> on = new ArrayList<>();
    for (EqualColumns equal : graph.equalities()) {
      if (equal.relations().intersects(left) && equal.relations().intersects(right)) {
        on.add(
            new ColumnEquality(
                    sizes.representative(equal, left), sizes.representative(equal, right))
                .toCondition(rex));
      }
    }
    List<Condition> after = new ArrayList<>();
    for (Condition condition : graph.conditions()) {
      if (condition.belongsTo(left, right, both)) {
        boolean waits =
            !(condition.isGuardedBy(left, right) || isBound(condition.expression(), left, right))
                || (!after.isEmpty() && !condition.guards().isEmpty());
        if (waits) {
          after.add(condition);
        } else {
          on.add(condition.expression());
        }
      }
    }
    return filter(join(part(leftTree), part(rightTree), on, this::innerJoin), after);
  }

  /**
   * Whether a condition bounds a value of one input by one of the other. A join searches for that,
   * and still tests it only after the conditions that guard it.
   */
  private boolean isBound(RexNode condition, ImmutableBitSet left, ImmutableBitSet right) {
    return (condition instanceof RexCall call
            && call.isA(SqlKind.ORDER_COMPARISON)
            && Volatility.isPure(call)
            && areApart(call.operands.get(0), call.operands.get(1), left, right))
        || Distances.impliedBy(rex, condition).stream()
            .anyMatch(bound -> areApart(bound.low(), bound.high(), left, right));
  }

  private boolean areApart(
      RexNode one, RexNode other, ImmutableBitSet left, ImmutableBitSet right) {
    ImmutableBitSet a = relationsOf(one);
    ImmutableBitSet b = relationsOf(other);
    return !a.isEmpty()
        && !b.isEmpty()
        && ((left.contains(a) && right.contains(b)) || (left.contains(b) && right.contains(a)));
  }

  private ImmutableBitSet relationsOf(RexNode expression) {
    return JoinGraph.relationsOf(graph.relations(), Scalars.inputs(expression));
  }

  private RelNode innerJoin(RelNode left, RelNode right, List<RexNode> conditions) {
    return LogicalJoin.create(
        left, right, List.of(), Scalars.and(rex, conditions), Set.of(), JoinRelType.INNER);
  }

  private interface JoinMaker {
    RelNode make(RelNode left, RelNode right, List<RexNode> conditions);
  }

  private Part join(Part left, Part right, List<RexNode> conditions, JoinMaker maker) {
    List<Integer> columns = new ArrayList<>(left.columns());
    columns.addAll(right.columns());
    List<RexNode> on = over(conditions, columns, JoinParts.pairFields(left.rel(), right.rel()));
    return new Part(maker.make(left.rel(), right.rel(), on), columns);
  }

  private Part filter(Part input, List<Condition> conditions) {
    if (conditions.isEmpty()) {
      return input;
    }
    List<RexNode> expressions = conditions.stream().map(Condition::expression).toList();
    return new Part(
        Nodes.filter(input.rel(), over(expressions, input.columns(), Nodes.fields(input.rel()))),
        input.columns());
  }

  /** Restates expressions over the graph's columns as over the fields that hold those columns. */
  private List<RexNode> over(
      List<RexNode> expressions, List<Integer> columns, List<RexNode> fields) {
    Map<Integer, RexNode> byColumn = new HashMap<>();
    Pair.forEach(columns, fields, byColumn::put);
    return new RexShuttle() {
      @Override
      public RexNode visitInputRef(RexInputRef ref) {
        return Scalars.fit(rex, requireNonNull(byColumn.get(ref.getIndex())), ref.getType());
      }
    }.apply(expressions);
  }
}
