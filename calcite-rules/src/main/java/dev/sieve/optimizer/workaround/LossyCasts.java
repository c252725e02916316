package dev.sieve.optimizer.workaround;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.Sources;
import dev.sieve.scalar.InternalFunction;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Respells a written cast that cuts or rounds, where Calcite takes it for lossless and would drop
 * it beneath the cast of a comparison or a key.
 *
 * <pre>
 * CAST(s AS VARCHAR(2))            CAST(SUBSTRING(s FROM 1 FOR 2) AS VARCHAR(2))
 * CAST(a / b AS DECIMAL(19, 6))    OPAQUE(CAST(a / b AS DECIMAL(19, 6)))
 * </pre>
 *
 * <p>The faults: {@code RexUtil.isLosslessCast} takes an unbounded VARCHAR for the shortest. And it
 * trusts declared sizes, which a LISTAGG or a quotient exceeds.
 */
public final class LossyCasts {

  private LossyCasts() {}

  /**
   * Returns the conversion of a CAST, mended.
   *
   * @param rows what it is computed over, if that is known yet
   */
  public static RexNode mend(
      RexBuilder rex, SqlCall written, RexNode converted, @Nullable RelNode rows) {
    // The casts that the validator adds have types with no position, and are not meant to change a
    // value.
    if (written.operand(1).getParserPosition().equals(SqlParserPos.ZERO)
        || !(converted instanceof RexCall cast && RexUtil.isLosslessCast(cast))
        || cast.operands.size() > 1) {
      return converted;
    }
    RexNode operand = cast.operands.get(0);
    RelDataType from = operand.getType();
    RelDataType to = cast.getType();
    if (from.getSqlTypeName() == SqlTypeName.VARCHAR
        && to.getPrecision() != RelDataType.PRECISION_NOT_SPECIFIED
        && !(operand instanceof RexDynamicParam)
        && (from.getPrecision() == RelDataType.PRECISION_NOT_SPECIFIED
            || joinsText(written, rows))) {
      RexNode cut =
          rex.makeCall(
              from,
              SqlStdOperatorTable.SUBSTRING,
              List.of(operand, Scalars.integer(rex, 1), Scalars.integer(rex, to.getPrecision())));
      return cast.clone(to, List.of(cut));
    }
    boolean rounds =
        SqlTypeUtil.isDecimal(from)
            && SqlTypeUtil.isExactNumeric(to)
            && (rows == null || Sources.isLocal(rows))
            && (divides(operand)
                || (rows != null
                    && Nodes.any(
                        rows, r -> Nodes.expressions(r).stream().anyMatch(LossyCasts::divides))));
    return rounds ? rex.makeCall(to, InternalFunction.OPAQUE, List.of(cast)) : cast;
  }

  /** Whether the operand may be longer than its type says. */
  private static boolean joinsText(SqlCall cast, @Nullable RelNode rows) {
    return cast.operand(0) instanceof SqlCall
        || (rows != null
            && Nodes.any(
                rows,
                rel ->
                    rel instanceof Aggregate aggregate
                        && aggregate.getAggCallList().stream()
                            .anyMatch(call -> call.getAggregation().kind == SqlKind.LISTAGG)));
  }

  private static boolean divides(RexNode expression) {
    return RexUtil.find(SqlKind.DIVIDE).contains(expression);
  }
}
