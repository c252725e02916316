package dev.sieve.optimizer.unnest.decorrelate;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.OuterComparison;
import dev.sieve.logical.OuterRow;
import dev.sieve.logical.Scalars;
import dev.sieve.scalar.KeyKind;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.mapping.Mappings;
import org.jspecify.annotations.Nullable;

/**
 * Cuts the right input of a semi, anti or mark join down to the rows that can decide it, where no
 * hash key would do that. Some row is less than {@code x} exactly when the least one is, so an
 * inequality costs one aggregation instead of a nested loop.
 *
 * <pre>
 * SemiJoin(b.k = a.k AND b.v &lt; a.v)        SemiJoin(b.k = a.k AND least &lt; a.v)
 *   a                             becomes    a
 *   b                                        Aggregate(k, least = MIN(v))
 *                                              b
 * </pre>
 */
record MinMaxReduction(OuterRow outer) {

  /** Returns an input and conditions that give the join the same result, or null. */
  @Nullable CorrelatedSelect reduce(RelNode rel, List<RexNode> conditions) {
    List<RexNode> others = new ArrayList<>();
    List<RexNode> inequalities = new ArrayList<>();
    for (RexNode condition : conditions) {
      OuterComparison comparison = comparison(condition);
      boolean keyOrOuter =
          Scalars.inputs(condition).isEmpty() || (comparison != null && comparison.isEquality());
      (keyOrOuter ? others : inequalities).add(condition);
    }
    ImmutableBitSet keys = RelOptUtil.InputFinder.bits(others, null);

    if (inequalities.isEmpty() && keys.isEmpty()) {
      RexNode one = Scalars.integer(outer.rex(), 1);
      return new CorrelatedSelect(
          LogicalSort.create(rel, RelCollations.EMPTY, null, one), others, List.of());
    }
    return inequalities.size() == 1 ? extremes(rel, keys, others, inequalities.get(0)) : null;
  }

  private @Nullable CorrelatedSelect extremes(
      RelNode rel, ImmutableBitSet keys, List<RexNode> others, RexNode inequality) {
    OuterComparison comparison = comparison(inequality);
    List<RexNode> columns = new ArrayList<>();
    keys.forEach(key -> columns.add(Nodes.field(rel, key)));
    if (comparison == null
        || !isOrdered(comparison.inner().getType())
        || !isOrdered(comparison.outer().getType())
        || columns.stream().anyMatch(key -> KeyKind.of(key.getType()) == KeyKind.OPAQUE)) {
      return null;
    }
    RelDataType type = comparison.inner().getType();
    if (type.isNullable() || SqlTypeUtil.isApproximateNumeric(type) || keys.isEmpty()) {
      columns.add(sort(comparison.inner()));
    }
    int keyCount = columns.size();
    columns.add(comparison.inner());
    RelNode input = Nodes.project(rel, columns);
    List<AggregateCall> calls =
        functions(comparison.operator().kind).stream()
            .map(function -> Nodes.call(function, input, keyCount, keyCount))
            .toList();
    if (calls.isEmpty()) {
      return null;
    }
    RelNode grouped = Nodes.aggregate(input, keyCount, calls);
    RexBuilder rex = outer.rex();
    RexNode test =
        RexUtil.composeDisjunction(
            rex,
            Nodes.lastFields(grouped, calls.size()).stream()
                .map(e -> comparison.with(rex, e))
                .toList());
    List<RexNode> conditions =
        new ArrayList<>(RexUtil.apply(Mappings.target(keys.asList(), Nodes.width(rel)), others));
    conditions.add(
        inequality.isA(SqlKind.BINARY_COMPARISON)
            ? test
            : rex.makeCall(((RexCall) inequality).op, test));
    return new CorrelatedSelect(grouped, conditions, List.of());
  }

  private static List<SqlAggFunction> functions(SqlKind comparison) {
    return switch (comparison) {
      case LESS_THAN, LESS_THAN_OR_EQUAL -> List.of(SqlStdOperatorTable.MIN);
      case GREATER_THAN, GREATER_THAN_OR_EQUAL -> List.of(SqlStdOperatorTable.MAX);
      case NOT_EQUALS -> List.of(SqlStdOperatorTable.MIN, SqlStdOperatorTable.MAX);
      default -> List.of();
    };
  }

  /** Keeps NULL and NaN in groups of their own, since they have no place in the order. */
  private RexNode sort(RexNode value) {
    RexBuilder rex = outer.rex();
    List<RexNode> tests =
        new ArrayList<>(List.of(rex.makeCall(SqlStdOperatorTable.IS_NULL, value)));
    if (SqlTypeUtil.isApproximateNumeric(value.getType())) {
      RexNode zero = rex.makeZeroLiteral(value.getType());
      tests.add(rex.makeCall(SqlStdOperatorTable.LESS_THAN, value, zero));
      tests.add(rex.makeCall(SqlStdOperatorTable.GREATER_THAN_OR_EQUAL, value, zero));
    }
    List<RexNode> branches = new ArrayList<>();
    for (RexNode test : tests) {
      branches.add(test);
      branches.add(Scalars.integer(rex, branches.size()));
    }
    branches.add(Scalars.integer(rex, 0));
    return rex.makeCall(SqlStdOperatorTable.CASE, branches);
  }

  private static boolean isOrdered(RelDataType type) {
    return SqlTypeName.NUMERIC_TYPES.contains(type.getSqlTypeName())
        ? !SqlTypeName.UNSIGNED_TYPES.contains(type.getSqlTypeName())
        : KeyKind.of(type) == KeyKind.EXACT
            && (SqlTypeUtil.isCharacter(type) || SqlTypeUtil.isDatetime(type));
  }

  private @Nullable OuterComparison comparison(RexNode condition) {
    return OuterComparison.of(Scalars.withoutTruthTest(condition), outer);
  }
}
