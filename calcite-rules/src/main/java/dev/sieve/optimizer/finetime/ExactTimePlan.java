package dev.sieve.optimizer.finetime;

import com.google.common.collect.ImmutableList;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.context.Plans;
import dev.sieve.remote.RemoteTimes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.prepare.RelOptTableImpl;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Exchange;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Sample;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableModify;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalAsofJoin;
import org.apache.calcite.rel.logical.LogicalCorrelate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalTableFunctionScan;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.schema.Table;
import org.apache.calcite.sql.SqlSessionTableFunction;
import org.apache.calcite.sql.SqlWindowTableFunction;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/**
 * Rewrites the nodes of a logical plan for exact times. Every field keeps its place, and only its
 * type tells whether it has become one.
 */
final class ExactTimePlan {
  private final ExactTimes times;
  private final boolean exactParameters;
  private final boolean markedCasts;
  private final Deque<OuterScope> scopes = new ArrayDeque<>();
  private final ExactTimeRecursions recursions = new ExactTimeRecursions(this);
  private boolean readsExactTime;

  /** A row that correlation variables may stand for, as it was and as it is. */
  private record OuterScope(Set<CorrelationId> variables, RelDataType before, RelDataType after) {}

  ExactTimePlan(ExactTimes times, boolean exactParameters, boolean markedCasts) {
    this.markedCasts = markedCasts;
    this.times = times;
    this.exactParameters = exactParameters;
  }

  ExactTimes times() {
    return times;
  }

  /** Whether the statement's variables include the digits of its parameters. */
  boolean hasExactParameters() {
    return exactParameters;
  }

  /** Whether a cast without a mark is known to be one that the validator has added. */
  boolean hasMarkedCasts() {
    return markedCasts;
  }

  /** Whether a node or an expression has used an exact time. */
  boolean readsExactTime() {
    return readsExactTime;
  }

  void noteRead() {
    readsExactTime = true;
  }

  RelNode rewrite(RelNode rel) {
    RelNode recursive = recursions.rewrite(rel);
    if (recursive != null) {
      return recursive;
    } else if (rel instanceof LogicalTableScan scan) {
      return scan(scan);
    } else if (rel.getInputs().isEmpty() && RemoteTimes.finerDigits(rel) > 0) {
      return RemoteTimes.withExactTimes(rel, times::type);
    } else if (rel instanceof LogicalJoin || rel instanceof LogicalCorrelate) {
      return join(rel);
    }
    List<RelNode> inputs = rel.getInputs().stream().map(this::rewrite).toList();
    if (rel instanceof LogicalProject project) {
      List<RexNode> fields =
          within(
              rel, inputs, over -> project.getProjects().stream().map(over::withDigits).toList());
      return LogicalProject.create(
          inputs.get(0),
          project.getHints(),
          fields,
          rel.getRowType().getFieldNames(),
          rel.getVariablesSet());
    } else if (rel instanceof LogicalFilter filter) {
      return filter.copy(
          rel.getTraitSet(),
          inputs.get(0),
          within(rel, inputs, over -> over.rewrite(filter.getCondition())));
    }
    for (int i = 0; i < inputs.size(); i++) {
      readsExactTime |= hasExactTime(rel.getInput(i), inputs.get(i)) && !(rel instanceof Aggregate);
    }
    if (rel instanceof LogicalAsofJoin join) {
      return asofJoin(join, inputs);
    } else if (rel instanceof LogicalAggregate aggregate) {
      return new ExactTimeAggregates(this).rewrite(aggregate, inputs.get(0));
    } else if (rel instanceof Sort
        || rel instanceof Exchange
        || rel instanceof Sample
        || rel instanceof Uncollect
        || RemoteTimes.takesExactTimes(rel)) {
      return rel.copy(rel.getTraitSet(), inputs);
    } else if (rel instanceof LogicalTableFunctionScan scan
        && scan.getCall() instanceof RexCall call
        && call.op instanceof SqlWindowTableFunction) {
      return timeWindows(scan, inputs.get(0));
    } else if (rel instanceof SetOp) {
      return rel.copy(rel.getTraitSet(), alike(rel, inputs));
    }
    return withDeclaredTypes(rel, inputs);
  }

  private RelNode scan(LogicalTableScan scan) {
    RelOptTable declared = scan.getTable();
    FineTimeTable fine = declared.unwrap(FineTimeTable.class);
    if (fine == null || fine.finerDigits().isEmpty()) {
      return scan;
    }
    RelDataTypeFactory.Builder row = times.rex().getTypeFactory().builder();
    for (RelDataTypeField field : scan.getRowType().getFieldList()) {
      boolean exact = fine.finerDigits().containsKey(field.getIndex());
      row.add(field.getName(), exact ? times.type(field.getType()) : field.getType());
    }
    // Calcite converts only a scan that has an expression. The table's own scan then replaces it.
    Table exact = fine.withExactTimes(times.scale());
    RelOptTable table =
        RelOptTableImpl.create(
            declared.getRelOptSchema(),
            row.build(),
            declared.getQualifiedName(),
            exact,
            type -> Expressions.constant(exact));
    return LogicalTableScan.create(scan.getCluster(), table, scan.getHints());
  }

  /**
   * TUMBLE, HOP and SESSION pass their input on. The windows of the first two are whole
   * milliseconds, so they are given the rounded time, and the exact one passes beside it.
   */
  private RelNode timeWindows(LogicalTableFunctionScan scan, RelNode input) {
    RexCall call = (RexCall) scan.getCall();
    ImmutableBitSet read = Scalars.inputs(call).intersect(exactFields(scan.getInput(0), input));
    List<RelDataTypeField> declared = scan.getRowType().getFieldList();
    List<RexNode> given = Nodes.fields(input);
    for (int i : read) {
      RexNode time = given.get(i);
      RelDataTypeField field = declared.get(i);
      given.add(time);
      given.set(
          i,
          call.op instanceof SqlSessionTableFunction
              ? times.unrounded(time, field.getType(), field.getName(), call.op.getName())
              : times.rounded(time, field.getType()));
    }
    RelNode rows = Nodes.project(input, given);
    int width = Nodes.width(input);
    RelDataTypeFactory.Builder row = times.rex().getTypeFactory().builder();
    row.addAll(rows.getRowType().getFieldList()).addAll(Util.skip(declared, width)).uniquify();
    RelNode windows =
        scan.copy(
            scan.getTraitSet(),
            List.of(rows),
            call,
            scan.getElementType(),
            row.build(),
            scan.getColumnMappings());
    List<RexNode> fields = new ArrayList<>();
    for (int i = 0; i < declared.size(); i++) {
      int place = i >= width ? i + read.cardinality() : read.get(i) ? width + read.indexOf(i) : i;
      fields.add(Nodes.field(windows, place));
    }
    return LogicalProject.create(
        windows, List.of(), fields, scan.getRowType().getFieldNames(), Set.of());
  }

  private RelNode join(RelNode rel) {
    RelNode left = rewrite(rel.getInput(0));
    scopes.push(
        new OuterScope(rel.getVariablesSet(), rel.getInput(0).getRowType(), left.getRowType()));
    List<RelNode> inputs = List.of(left, rewrite(rel.getInput(1)));
    scopes.pop();
    if (!(rel instanceof Join join)) {
      return rel.copy(rel.getTraitSet(), inputs);
    }
    RexNode condition = within(rel, inputs, over -> over.rewrite(join.getCondition()));
    return join.copy(
        rel.getTraitSet(),
        condition,
        left,
        inputs.get(1),
        join.getJoinType(),
        join.isSemiJoinDone());
  }

  /**
   * Its conditions must compare plain fields, so the times that they read are made exact beneath.
   */
  private RelNode asofJoin(LogicalAsofJoin join, List<RelNode> inputs) {
    int width = Nodes.width(inputs.get(0));
    ImmutableBitSet compared =
        RelOptUtil.InputFinder.bits(List.of(join.getCondition(), join.getMatchCondition()), null);
    ImmutableBitSet.Builder exact = ImmutableBitSet.builder();
    if (compared.intersects(
        exactFields(join.getLeft(), inputs.get(0))
            .union(exactFields(join.getRight(), inputs.get(1)).shift(width)))) {
      compared.asList().stream()
          .filter(i -> ExactTimes.isTime(typeAt(join.getRowType(), i)))
          .forEach(exact::set);
    }
    ImmutableBitSet fields = exact.build();
    List<RelNode> sides =
        List.of(
            makeExact(inputs.get(0), fields),
            makeExact(inputs.get(1), fields.except(ImmutableBitSet.range(width)).shift(-width)));
    return within(
        join,
        sides,
        over ->
            LogicalAsofJoin.create(
                sides.get(0),
                sides.get(1),
                join.getHints(),
                over.rewrite(join.getCondition()),
                over.rewrite(join.getMatchCondition()),
                join.getJoinType(),
                ImmutableList.of()));
  }

  /** Rewrites a node's expressions, whose sub-queries may refer to its input. */
  private <T> T within(
      RelNode rel, List<RelNode> inputs, Function<ExactTimeExpressions, T> rewrite) {
    RelDataType row = concatenate(inputs);
    scopes.push(new OuterScope(rel.getVariablesSet(), concatenate(rel.getInputs()), row));
    T result = rewrite.apply(new ExactTimeExpressions(this, row));
    scopes.pop();
    return result;
  }

  private RelDataType concatenate(List<RelNode> inputs) {
    RelDataTypeFactory.Builder row = times.rex().getTypeFactory().builder();
    inputs.forEach(input -> row.addAll(input.getRowType().getFieldList()));
    return row.build();
  }

  /** The type that a variable has now. Calcite does not always declare one where it is set. */
  RelDataType typeOf(RexCorrelVariable variable) {
    List<RelDataTypeField> fields = variable.getType().getFieldList();
    OuterScope scope =
        Stream.concat(
                scopes.stream().filter(s -> s.variables().contains(variable.id)),
                scopes.stream().skip(1).filter(s -> s.before().getFieldList().equals(fields)))
            .findFirst()
            .orElse(null);
    RelDataTypeFactory.Builder row = times.rex().getTypeFactory().builder();
    for (RelDataTypeField field : fields) {
      boolean exact =
          scope != null
              && field.getIndex() < scope.after().getFieldCount()
              && ExactTimes.isExact(field.getType(), typeAt(scope.after(), field.getIndex()));
      row.add(field.getName(), exact ? times.type(field.getType()) : field.getType());
    }
    return row.build();
  }

  /** The inputs of a set operation, each with an exact time wherever one of them has one. */
  private List<RelNode> alike(RelNode operation, List<RelNode> inputs) {
    ImmutableBitSet.Builder exact = ImmutableBitSet.builder();
    inputs.forEach(input -> exact.addAll(exactFields(operation, input)));
    ImmutableBitSet fields = exact.build();
    return inputs.stream().map(input -> makeExact(input, fields)).toList();
  }

  /** The node, with exact times in these fields. */
  RelNode makeExact(RelNode rel, ImmutableBitSet fields) {
    return convert(rel, (field, index) -> fields.get(index) ? times.of(field) : field);
  }

  /** A node that knows nothing of exact times gets its inputs in their declared types. */
  private RelNode withDeclaredTypes(RelNode rel, List<RelNode> inputs) {
    List<RelNode> declared = new ArrayList<>();
    for (RelNode input : inputs) {
      RelNode before = rel.getInput(declared.size());
      // Storing a value rounds it to its column's type, as SQL has it.
      declared.add(
          rel instanceof TableModify
              ? convert(input, (field, i) -> times.rounded(field, typeAt(before.getRowType(), i)))
              : unrounded(input, before, rel.getRelTypeName().replace("Logical", "")));
    }
    RelNode node = Plans.withInputs(rel, declared);
    return within(rel, declared, over -> node.accept(over.rounding()));
  }

  /** The node in the types that it had, which fails on a time that would lose digits. */
  RelNode unrounded(RelNode rel, RelNode before, String user) {
    List<RelDataTypeField> declared = before.getRowType().getFieldList();
    return convert(
        rel,
        (field, i) ->
            times.unrounded(field, declared.get(i).getType(), declared.get(i).getName(), user));
  }

  private static RelNode convert(RelNode rel, BiFunction<RexNode, Integer, RexNode> conversion) {
    List<RexNode> fields = new ArrayList<>();
    Nodes.fields(rel).forEach(field -> fields.add(conversion.apply(field, fields.size())));
    return RexUtil.isIdentity(fields, rel.getRowType())
        ? rel
        : LogicalProject.create(rel, List.of(), fields, rel.getRowType().getFieldNames(), Set.of());
  }

  boolean hasExactTime(RelNode before, RelNode after) {
    return !exactFields(before, after).isEmpty();
  }

  static ImmutableBitSet exactFields(RelNode before, RelNode after) {
    ImmutableBitSet.Builder exact = ImmutableBitSet.builder();
    for (int i = 0; i < Nodes.width(before); i++) {
      if (ExactTimes.isExact(typeAt(before.getRowType(), i), typeAt(after.getRowType(), i))) {
        exact.set(i);
      }
    }
    return exact.build();
  }

  static RelDataType typeAt(RelDataType row, int index) {
    return row.getFieldList().get(index).getType();
  }
}
