package dev.sieve.logical;

import com.google.common.collect.ImmutableList;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBounds;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;

/** Makes calls of window functions. */
public final class Windows {
  private Windows() {}

  public static RexNode rowNumber(
      RexBuilder rex, List<RexNode> keys, List<RexFieldCollation> order) {
    RelDataType type = rex.getTypeFactory().createSqlType(SqlTypeName.BIGINT);
    return running(rex, type, SqlStdOperatorTable.ROW_NUMBER, List.of(), keys, order);
  }

  /** A function of the rows from the start of a partition to the current one. */
  public static RexNode running(
      RexBuilder rex,
      RelDataType type,
      SqlAggFunction function,
      List<RexNode> operands,
      List<RexNode> keys,
      List<RexFieldCollation> order) {
    return rex.makeOver(
        type,
        function,
        operands,
        keys,
        ImmutableList.copyOf(order),
        RexWindowBounds.UNBOUNDED_PRECEDING,
        RexWindowBounds.CURRENT_ROW,
        true,
        true,
        false,
        false,
        false);
  }

  /** The same call with another type and other partition keys. */
  public static RexNode with(RexBuilder rex, RexOver over, RelDataType type, List<RexNode> keys) {
    RexWindow window = over.getWindow();
    return rex.makeOver(
        over.getParserPosition(),
        type,
        over.getAggOperator(),
        over.operands,
        keys,
        window.orderKeys,
        window.getLowerBound(),
        window.getUpperBound(),
        window.getExclude(),
        window.isRows(),
        true,
        false,
        over.isDistinct(),
        over.ignoreNulls());
  }
}
