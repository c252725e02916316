package dev.sieve.sql.converter;

import dev.sieve.logical.Sources;
import dev.sieve.scalar.InternalFunction;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactoryImpl;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Turns {@code SAFE_CAST(x)} into {@code SAFE_CAST(SAME(x))}, so that Calcite cannot see what
 * {@code x} is.
 *
 * <p>The fault: its simplifier makes a plain CAST of one whose operand is a cast, and its code for
 * one whose operand is a CASE does not compile.
 */
public final class SafeCasts {

  private SafeCasts() {}

  /**
   * Mends a SAFE_CAST over some rows. One of an adapter's column stays as it is, for the adapter to
   * take.
   */
  public static RexNode mend(RexBuilder rex, RexNode value, @Nullable RelNode rows) {
    if (!(value instanceof RexCall cast)
        || !cast.isA(SqlKind.SAFE_CAST)
        || RexUtil.isConstant(cast)
        || (rows != null
            && !Sources.isLocal(rows)
            && cast.operands.get(0) instanceof RexInputRef)) {
      return value;
    }
    RelDataType from = cast.operands.get(0).getType();
    if (RelDataTypeFactoryImpl.isJavaType(from) && SqlTypeUtil.isDatetime(from)) {
      // Calcite holds such a value in another class than a function is expected to return.
      return value;
    }
    List<RexNode> operands = new ArrayList<>(cast.operands);
    operands.set(
        0,
        rex.makeCall(
            operands.get(0).getType(), InternalFunction.SAFE_OPERAND, List.of(operands.get(0))));
    return cast.clone(cast.type, operands);
  }
}
