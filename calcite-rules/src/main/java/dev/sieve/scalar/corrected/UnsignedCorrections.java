package dev.sieve.scalar.corrected;

import dev.sieve.runtime.scalar.corrected.NumberFunctions;
import dev.sieve.scalar.KeyTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Gives a function a signed number in place of an unsigned one, for which Calcite has no code. */
record UnsignedCorrections(RexBuilder rex, Corrections corrections) {
  /** The functions whose result has the type of an operand. */
  private static final Set<String> EXACT =
      Set.of("ABS", "SIGN", "MOD", "%", "FLOOR", "CEIL", "ROUND", "TRUNCATE", "TRUNC");

  /** Returns null if the call is right as it is. */
  @Nullable RexNode of(RexCall call) {
    if (RexUtil.types(call.operands).stream().noneMatch(KeyTypes::isUnsigned)) {
      return null;
    }
    RelDataType result = call.getType();
    boolean exact = EXACT.contains(call.op.getName());
    boolean text =
        call.op instanceof SqlFunction function
            && function.getFunctionType() == SqlFunctionCategory.STRING;
    if (!exact
        && !text
        && !(call.op instanceof SqlFunction && SqlTypeUtil.isApproximateNumeric(result))) {
      return null;
    }
    List<RexNode> operands = new ArrayList<>();
    for (RexNode operand : call.operands) {

      operands.add(KeyTypes.isUnsigned(operand.getType()) ? signed(operand, text) : operand);
    }
    boolean narrows =
        SqlTypeUtil.isIntType(result)
            && operands.stream().anyMatch(operand -> SqlTypeUtil.isDecimal(operand.getType()));
    return narrows
        ? rex.makeAbstractCast(
            result, call.clone(type(SqlTypeName.DECIMAL, result), operands), false)
        : call.clone(result, operands).accept(corrections);
  }

  private RexNode signed(RexNode operand, boolean count) {
    RelDataType decimal = type(SqlTypeName.DECIMAL, operand.getType());
    RexNode value = StandIn.call(rex, decimal, NumberFunctions.class, "exact", operand);
    return count ? rex.makeAbstractCast(type(SqlTypeName.INTEGER, decimal), value, false) : value;
  }

  private RelDataType type(SqlTypeName name, RelDataType model) {
    RelDataTypeFactory types = rex.getTypeFactory();
    return types.createTypeWithNullability(types.createSqlType(name), model.isNullable());
  }
}
