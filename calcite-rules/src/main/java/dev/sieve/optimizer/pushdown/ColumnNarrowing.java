package dev.sieve.optimizer.pushdown;

import dev.sieve.SieveConfig;
import dev.sieve.logical.JoinParts;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.OuterRow;
import dev.sieve.logical.PerRowJoin;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.Sources;
import dev.sieve.logical.Spool;
import dev.sieve.logical.Variables;
import dev.sieve.logical.context.Plans;
import dev.sieve.physical.joins.SieveAsofJoin;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableFunctionScan;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rel.hint.RelHint;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalCorrelate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.mapping.Mappings;

/** Narrows each node of a tree to the columns that are used above it. */
final class ColumnNarrowing {

  private final RexBuilder rex;
  private final SieveConfig config;

  /** What stands for a spool of which some columns are used. */
  private final BiFunction<Spool, ImmutableBitSet, Pruned> spools;

  ColumnNarrowing(
      RexBuilder rex, SieveConfig config, BiFunction<Spool, ImmutableBitSet, Pruned> spools) {
    this.spools = spools;
    this.rex = rex;
    this.config = config;
  }

  /** Keeps all columns, and their names. */
  RelNode whole(RelNode rel) {
    RelNode pruned = exactly(rel, ImmutableBitSet.range(Nodes.width(rel))).rel();
    return pruned.getRowType().equals(rel.getRowType())
        ? pruned
        : ProjectMerging.project(pruned, Nodes.fields(pruned), rel.getRowType(), List.of());
  }

  /** Keeps the used columns and no others. */
  Pruned exactly(RelNode rel, ImmutableBitSet used) {
    Pruned pruned = atLeast(rel, used);
    List<Integer> fields = used.isEmpty() ? List.of(Pruned.FILLER) : used.asList();
    if (pruned.fields().equals(fields)) {
      return pruned;
    }
    List<RexNode> columns = used.asList().stream().map(field -> Nodes.field(rel, field)).toList();
    return projectUsed(pruned, columns, rel, used, List.of());
  }

  /** Keeps the used columns, and others if that saves a projection. */
  private Pruned atLeast(RelNode rel, ImmutableBitSet used) {
    JoinParts join = JoinParts.of(rel);
    if (rel instanceof PerRowJoin perRow) {
      return perRowJoin(perRow, used);
    } else if (rel instanceof LogicalCorrelate lateral && callsFunction(lateral)) {
      return perRowJoin(
          PerRowJoin.create(
              lateral.getLeft(), lateral.getRight(), lateral.getJoinType(), outer(lateral), i -> i),
          used);
    } else if (isTiedToItsInput(rel)) {
      return Pruned.whole(Plans.mapInputs(rel, this::whole));
    } else if (rel instanceof SieveAsofJoin asof) {
      return asofJoin(asof, used);
    } else if (rel instanceof Spool spool) {
      return spools.apply(spool, used);
    } else if (rel instanceof LogicalProject project) {
      List<RexNode> columns = used.asList().stream().map(project.getProjects()::get).toList();
      Pruned input = atLeast(project.getInput(), RelOptUtil.InputFinder.bits(columns, null));
      return projectUsed(input, columns, rel, used, project.getHints());
    } else if (rel instanceof LogicalFilter filter) {
      Pruned input = atLeast(filter.getInput(), used.union(Scalars.inputs(filter.getCondition())));
      return input.rel() == filter.getInput()
          ? Pruned.whole(filter)
          : new Pruned(
              Nodes.filter(input.rel(), input.restate(List.of(filter.getCondition()))),
              input.fields());
    } else if (rel instanceof LogicalSort sort
        && sort.getInput() instanceof LogicalProject project
        && computesForDroppedRows(project, sort)) {
      RelCollation order =
          RelCollations.of(
              sort.collation.getFieldCollations().stream()
                  .map(key -> key.withFieldIndex(source(project, key.getFieldIndex())))
                  .toList());
      RelNode first = LogicalSort.create(project.getInput(), order, sort.offset, sort.fetch);
      return atLeast(
          LogicalProject.create(
              first, project.getHints(), project.getProjects(), project.getRowType(), Set.of()),
          used);
    } else if (rel instanceof LogicalSort sort) {
      Pruned input =
          exactly(sort.getInput(), used.union(ImmutableBitSet.of(sort.collation.getKeys())));
      RelCollation order = RexUtil.apply(input.mapping(sort), sort.collation);
      return new Pruned(
          LogicalSort.create(input.rel(), order, sort.offset, sort.fetch)
              .withHints(sort.getHints()),
          input.fields());
    } else if (rel instanceof LogicalAggregate aggregate) {
      return aggregate(aggregate, used);
    } else if (rel instanceof LogicalUnion union && union.all) {
      List<Pruned> inputs = union.getInputs().stream().map(input -> exactly(input, used)).toList();
      return new Pruned(
          LogicalUnion.create(inputs.stream().map(Pruned::rel).toList(), true),
          inputs.get(0).fields());
    }
    return join == null
        ? Pruned.whole(Plans.mapInputs(rel, this::whole))
        : join(
            Objects.requireNonNullElse(DistinctJoins.asSemiJoin(join, used, config), join), used);
  }

  /** Whether a projection could wait until a limit has chosen its rows. */
  private static boolean computesForDroppedRows(Project project, Sort sort) {
    return Nodes.isLimit(sort)
        && sort.getHints().isEmpty()
        && Nodes.isMovable(project)
        && project.getProjects().stream().anyMatch(RexCall.class::isInstance)
        && sort.collation.getKeys().stream().allMatch(key -> source(project, key) >= 0)
        && Sources.isPlain(project);
  }

  private static int source(Project project, int column) {
    return project.getProjects().get(column) instanceof RexInputRef ref ? ref.getIndex() : -1;
  }

  /** An UNNEST or a table function runs for each row, so no decorrelator needs to see it. */
  private static boolean callsFunction(Correlate lateral) {
    RelNode right = lateral.getRight();
    return Plans.anyNode(
            right, node -> node instanceof Uncollect || node instanceof TableFunctionScan)
        && !Nodes.any(right, node -> !Scalars.subQueries(Nodes.expressions(node)).isEmpty())
        && outer(lateral)
            .matches(
                Variables.freeIn(right),
                RelOptUtil.getFieldTypeList(lateral.getLeft().getRowType()));
  }

  private static OuterRow outer(Correlate lateral) {
    return new OuterRow(Nodes.rex(lateral), lateral.getVariablesSet());
  }

  /** A sub-query or a lambda may refer to the input's fields in ways that are not renumbered. */
  private static boolean isTiedToItsInput(RelNode rel) {
    List<RexNode> expressions = Nodes.expressions(rel);
    return !rel.getVariablesSet().isEmpty()
        || !Scalars.subQueries(expressions).isEmpty()
        || expressions.stream().anyMatch(RexUtil.find(SqlKind.LAMBDA)::contains);
  }

  private Pruned join(JoinParts join, ImmutableBitSet used) {
    int width = Nodes.width(join.left());
    boolean pairs = join.type().projectsRight() && join.type() != JoinRelType.LEFT_MARK;
    ImmutableBitSet read =
        RelOptUtil.InputFinder.bits(join.conditions(), null)
            .union(pairs ? used : used.get(0, width));
    Pruned left = joinInput(join.left(), read.get(0, width));
    Pruned right = joinInput(join.right(), read.except(ImmutableBitSet.range(width)).shift(-width));
    List<Integer> both = left.beside(right, width);
    RelNode joined =
        join.with(
            left.rel(), right.rel(), new Pruned(join.node(), both).restate(join.conditions()));
    List<Integer> fields = new ArrayList<>(pairs ? both : left.fields());
    if (join.type() == JoinRelType.LEFT_MARK) {
      fields.add(width);
    }
    return new Pruned(joined, fields);
  }

  /** A join reads only the used columns of another join, so no projection goes between them. */
  private Pruned joinInput(RelNode input, ImmutableBitSet used) {
    return JoinParts.of(input) != null ? atLeast(input, used) : exactly(input, used);
  }

  private Pruned aggregate(LogicalAggregate aggregate, ImmutableBitSet used) {
    int keys = aggregate.getGroupCount();
    ImmutableBitSet kept = used.union(ImmutableBitSet.range(keys));
    if (kept.isEmpty() && Nodes.width(aggregate) > 0) {
      kept = ImmutableBitSet.of(0);
    }
    List<AggregateCall> calls =
        kept.asList().stream()
            .skip(keys)
            .map(field -> aggregate.getAggCallList().get(field - keys))
            .toList();
    ImmutableBitSet read =
        ImmutableBitSet.of(RelOptUtil.getAllFields2(aggregate.getGroupSet(), calls));
    Pruned input =
        read.isEmpty() && Nodes.width(aggregate.getInput()) == 1
            ? atLeast(aggregate.getInput(), read)
            : exactly(aggregate.getInput(), read);
    Mappings.TargetMapping mapping = input.mapping(aggregate.getInput());
    return new Pruned(
        LogicalAggregate.create(
            input.rel(),
            aggregate.getHints(),
            aggregate.getGroupSet().permute(mapping),
            aggregate.getGroupSets().stream().map(set -> set.permute(mapping)).toList(),
            calls.stream().map(call -> call.transform(mapping)).toList()),
        kept.asList());
  }

  /** Projects the columns that stand for the used fields of {@code original}. */
  private Pruned projectUsed(
      Pruned input,
      List<RexNode> columns,
      RelNode original,
      ImmutableBitSet used,
      List<RelHint> hints) {
    RelDataTypeFactory.Builder row = rex.getTypeFactory().builder();
    if (used.isEmpty()) {
      RexNode filler = Scalars.integer(rex, 0);
      return new Pruned(
          ProjectMerging.project(
              input.rel(), List.of(filler), row.add("DUMMY", filler.getType()).build(), hints),
          List.of(Pruned.FILLER));
    }
    used.forEachInt(field -> row.add(original.getRowType().getFieldList().get(field)));
    return new Pruned(
        ProjectMerging.project(input.rel(), input.restate(columns), row.build(), hints),
        used.asList());
  }

  private Pruned asofJoin(SieveAsofJoin join, ImmutableBitSet used) {
    int width = Nodes.width(join.getLeft());
    ImmutableBitSet ofRight = used.except(ImmutableBitSet.range(width)).shift(-width);
    Pruned left =
        exactly(join.getLeft(), used.get(0, width).union(ImmutableBitSet.of(join.fields(0))));
    Pruned right = exactly(join.getRight(), ofRight.union(ImmutableBitSet.of(join.fields(1))));
    return new Pruned(
        join.over(
            left.rel(),
            right.rel(),
            join.fields(0).stream().map(left.fields()::indexOf).toList(),
            join.fields(1).stream().map(right.fields()::indexOf).toList()),
        left.beside(right, width));
  }

  private Pruned perRowJoin(PerRowJoin join, ImmutableBitSet used) {
    int width = Nodes.width(join.getLeft());
    Pruned right =
        exactly(join.getRight(), used.except(ImmutableBitSet.range(width)).shift(-width));
    Pruned left =
        exactly(join.getLeft(), used.get(0, width).union(join.outer().fieldsUsedBy(right.rel())));
    return new Pruned(
        PerRowJoin.create(
            left.rel(), right.rel(), join.type(), join.outer(), left.fields()::indexOf),
        join.type().projectsRight() ? left.beside(right, width) : left.fields());
  }
}
