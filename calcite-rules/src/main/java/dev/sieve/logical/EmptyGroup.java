package dev.sieve.logical;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * The row that an aggregate returns for an empty input. Grouping by a correlation key loses that
 * row (the "COUNT bug"), so a left join has to put it back.
 */
public final class EmptyGroup {
  private static final Set<SqlKind> ZERO =
      EnumSet.of(SqlKind.COUNT, SqlKind.SUM0, SqlKind.REGR_COUNT, SqlKind.COUNTIF);

  private static final Set<SqlKind> NULL =
      EnumSet.of(
          SqlKind.SUM,
          SqlKind.MIN,
          SqlKind.MAX,
          SqlKind.AVG,
          SqlKind.STDDEV_POP,
          SqlKind.STDDEV_SAMP,
          SqlKind.VAR_POP,
          SqlKind.VAR_SAMP,
          SqlKind.COVAR_POP,
          SqlKind.COVAR_SAMP,
          SqlKind.SINGLE_VALUE,
          SqlKind.ANY_VALUE,
          SqlKind.ARG_MIN,
          SqlKind.ARG_MAX,
          SqlKind.BIT_AND,
          SqlKind.BIT_OR,
          SqlKind.BIT_XOR,
          SqlKind.LISTAGG,
          SqlKind.MODE);

  private EmptyGroup() {}

  /** Whether the aggregate returns exactly one row for an empty input, and its values are known. */
  public static boolean isKnown(Aggregate aggregate) {
    return Collections.frequency(aggregate.getGroupSets(), ImmutableBitSet.of()) == 1
        && aggregate.getAggCallList().stream()
            .allMatch(call -> value(Nodes.rex(aggregate), call) != null);
  }

  /** Returns the aggregate's columns, given ones that are all NULL for an empty input. */
  public static List<RexNode> restore(Aggregate aggregate, List<RexNode> padded) {
    RexBuilder rex = Nodes.rex(aggregate);
    List<RexNode> columns = new ArrayList<>(padded.subList(0, aggregate.getGroupCount()));
    for (AggregateCall call : aggregate.getAggCallList()) {
      RexNode column = padded.get(columns.size());
      RexNode empty = requireNonNull(value(rex, call));
      RexNode present = rex.makeCall(SqlStdOperatorTable.IS_NOT_NULL, column);
      columns.add(RexUtil.isNull(empty) ? column : Scalars.choose(rex, present, column, empty));
    }
    return Scalars.fit(rex, columns, RelOptUtil.getFieldTypeList(aggregate.getRowType()));
  }

  private static @Nullable RexNode value(RexBuilder rex, AggregateCall call) {
    SqlKind kind = call.getAggregation().kind;
    if (ZERO.contains(kind)) {
      return rex.makeZeroLiteral(call.type);
    } else if (kind == SqlKind.GROUPING) {
      return rex.makeExactLiteral(
          BigDecimal.valueOf((1L << call.getArgList().size()) - 1), call.type);
    }
    return NULL.contains(kind) && call.type.isNullable() ? rex.makeNullLiteral(call.type) : null;
  }
}
