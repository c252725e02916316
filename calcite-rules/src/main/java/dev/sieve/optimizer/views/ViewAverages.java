package dev.sieve.optimizer.views;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.context.Plans;
import dev.sieve.scalar.CastEffect;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Computes averages from the sums and counts of a materialised view. Calcite's planner would get
 * there by reducing every AVG to a sum in its argument's type, which overflows.
 *
 * <pre>
 * Aggregate(k, AVG(w))                Project(k, CAST(s / n))
 *   f                     becomes       Aggregate(k, s = SUM(CAST(s AS BIGINT)), n = SUM(n))
 *                                         view
 * </pre>
 *
 * @param match gives a tree that reads a view, or its argument if no view serves that
 */
record ViewAverages(UnaryOperator<RelNode> match) {
  RelNode rewrite(RelNode rel) {
    RelNode served =
        rel instanceof LogicalAggregate aggregate
                && Aggregate.isSimple(aggregate)
                && aggregate.getAggCallList().stream().anyMatch(ViewAverages::isAverage)
            ? fromView(aggregate)
            : null;
    return served != null ? served : Plans.mapInputs(rel, this::rewrite);
  }

  private static boolean isAverage(AggregateCall call) {
    return call.getAggregation().kind == SqlKind.AVG
        && !call.isDistinct()
        && !call.hasFilter()
        && call.distinctKeys == null
        && SqlTypeUtil.isNumeric(call.type);
  }

  private @Nullable RelNode fromView(Aggregate aggregate) {
    RelNode input = aggregate.getInput();
    int keys = aggregate.getGroupCount();
    // Calcite matches no aggregate that has a call twice.
    List<AggregateCall> calls =
        aggregate.getAggCallList().stream()
            .flatMap(call -> parts(call, aggregate).stream())
            .distinct()
            .toList();
    RelNode sums = LogicalAggregate.create(input, List.of(), aggregate.getGroupSet(), null, calls);
    RelNode rows = match.apply(sums);
    if (rows == sums) {
      return null;
    }
    RexBuilder rex = Nodes.rex(rows);
    List<RexNode> columns = Nodes.fields(rows, 0, keys);
    for (AggregateCall call : aggregate.getAggCallList()) {
      List<Integer> parts =
          parts(call, aggregate).stream().map(part -> keys + calls.indexOf(part)).toList();
      if (!isAverage(call)) {
        columns.add(Nodes.field(rows, parts.get(0)));
        continue;
      }
      rows = withWideSum(rows, parts.get(0));
      if (rows == null) {
        return null;
      }
      RexNode quotient =
          rex.makeCall(
              SqlStdOperatorTable.DIVIDE,
              Nodes.lastFields(rows, 1).get(0),
              Nodes.field(rows, parts.get(1)));
      columns.add(rex.makeAbstractCast(call.type, quotient, false));
    }
    return Nodes.project(rows, columns, aggregate.getRowType());
  }

  /** The sum and the count of an average, and any other call itself. */
  private static List<AggregateCall> parts(AggregateCall call, Aggregate aggregate) {
    if (!isAverage(call)) {
      return List.of(call);
    }
    RelNode input = aggregate.getInput();
    int keys = aggregate.getGroupCount();
    int value = call.getArgList().get(0);
    return List.of(
        Nodes.call(SqlStdOperatorTable.SUM, input, keys, value),
        Nodes.field(input, value).getType().isNullable()
            ? Nodes.call(SqlStdOperatorTable.COUNT, input, keys, value)
            : Nodes.call(SqlStdOperatorTable.COUNT, input, keys));
  }

  /** Appends a column that is a sum's, but added up in a wide type. Returns null if it cannot. */
  private static @Nullable RelNode withWideSum(RelNode rel, int sum) {
    if (!Plans.anyNode(rel, Aggregate.class::isInstance)) {
      return Nodes.append(rel, List.of(widened(rel, sum)));
    } else if (rel instanceof Project project
        && CastEffect.bareValue(project.getProjects().get(sum)) instanceof RexInputRef column) {
      RelNode input = withWideSum(project.getInput(), column.getIndex());
      return input == null
          ? null
          : Nodes.project(input, Scalars.concat(project.getProjects(), Nodes.lastFields(input, 1)));
    } else if (rel instanceof Aggregate rollUp && sum >= rollUp.getGroupCount()) {
      List<AggregateCall> calls = new ArrayList<>(rollUp.getAggCallList());
      AggregateCall narrow = calls.get(sum - rollUp.getGroupCount());
      if (narrow.getAggregation().kind != SqlKind.SUM || narrow.hasFilter()) {
        return null;
      }
      RelNode below = rollUp.getInput();
      RelNode input = Nodes.append(below, List.of(widened(below, narrow.getArgList().get(0))));
      calls.add(
          Nodes.call(SqlStdOperatorTable.SUM, input, rollUp.getGroupCount(), Nodes.width(below)));
      return LogicalAggregate.create(input, List.of(), rollUp.getGroupSet(), null, calls);
    }
    return null;
  }

  private static RexNode widened(RelNode rel, int field) {
    RexNode value = Nodes.field(rel, field);
    RelDataType type = value.getType();
    RelDataTypeFactory types = rel.getCluster().getTypeFactory();
    RelDataType wide =
        SqlTypeUtil.isDecimal(type)
            ? types.createSqlType(
                SqlTypeName.DECIMAL,
                types.getTypeSystem().getMaxPrecision(SqlTypeName.DECIMAL),
                type.getScale())
            : types.createSqlType(
                SqlTypeUtil.isExactNumeric(type) ? SqlTypeName.BIGINT : SqlTypeName.DOUBLE);
    return Nodes.rex(rel).makeCast(types.createTypeWithNullability(wide, type.isNullable()), value);
  }
}
