package dev.sieve.sql.aggregates;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import dev.sieve.physical.aggregates.ExtraFunction;
import java.util.Set;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/**
 * Respells the aggregates that have an order of their own.
 *
 * <p>The faults: Calcite gives a percentile the type of its values, which may be an integer and NOT
 * NULL, and refuses one before OVER. And it ignores {@code defaultNullCollation} in an aggregate.
 *
 * <pre>
 * PERCENTILE_CONT(0.9) WITHIN GROUP (ORDER BY x)   becomes   PERCENTILE_CONT(x, 0.9)
 * ARRAY_AGG(s ORDER BY x)                          becomes   ARRAY_AGG(s ORDER BY x NULLS FIRST)
 * </pre>
 */
public final class OrderedAggregates {
  private static final Set<SqlKind> NULL_ORDERS = Set.of(SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST);

  private OrderedAggregates() {}

  /** Rewrites a node whose functions have been looked up. */
  public static @Nullable SqlNode respell(@Nullable SqlNode node, NullCollation nulls) {
    if (!(node instanceof SqlCall call)) {
      return node;
    } else if (call.getKind() == SqlKind.WITHIN_GROUP) {
      SqlNodeList order = call.operand(1);
      SqlNode percentile = order.size() == 1 ? percentile(call.operand(0), order.get(0)) : null;
      if (percentile != null) {
        return percentile;
      }
      placeNulls(order, nulls);
    } else if (call.getOperator().getSyntax() == SqlSyntax.ORDERED_FUNCTION) {
      for (SqlNodeList order : Iterables.filter(call.getOperandList(), SqlNodeList.class)) {
        placeNulls(order, nulls);
      }
    }
    return call;
  }

  /** Returns null for any other function, and for a call that the validator is left to refuse. */
  private static @Nullable SqlNode percentile(SqlCall function, SqlNode item) {
    String name = Ascii.toUpperCase(function.getOperator().getName());
    if (!(name.equals("PERCENTILE_CONT") || name.equals("PERCENTILE_DISC"))
        || function.operandCount() != 1
        || !(function.operand(0) instanceof SqlNumericLiteral fraction)) {
      return null;
    }
    SqlNode key = item.isA(NULL_ORDERS) ? ((SqlCall) item).operand(0) : item;
    boolean descending = key.getKind() == SqlKind.DESCENDING;
    return ExtraFunction.percentile(name.equals("PERCENTILE_CONT"), descending)
        .createCall(
            function.getFunctionQuantifier(),
            function.getParserPosition(),
            descending ? ((SqlCall) key).operand(0) : key,
            fraction);
  }

  private static void placeNulls(SqlNodeList order, NullCollation nulls) {
    for (int i = 0; nulls != NullCollation.HIGH && i < order.size(); i++) {
      SqlNode item = order.get(i);
      if (!item.isA(NULL_ORDERS)) {
        SqlOperator place =
            nulls.last(item.getKind() == SqlKind.DESCENDING)
                ? SqlStdOperatorTable.NULLS_LAST
                : SqlStdOperatorTable.NULLS_FIRST;
        order.set(i, place.createCall(item.getParserPosition(), item));
      }
    }
  }
}
