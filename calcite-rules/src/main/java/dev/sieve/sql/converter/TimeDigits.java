package dev.sieve.sql.converter;

import dev.sieve.logical.Scalars;
import dev.sieve.runtime.scalar.corrected.TimeFunctions;
import dev.sieve.scalar.InternalFunction;
import java.util.List;
import org.apache.calcite.linq4j.tree.Types;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactoryImpl;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Cuts a time to the fractional digits that a written CAST names, as Calcite cuts a literal.
 *
 * <p>The fault: its code keeps the milliseconds. They stay where the type names no precision, and
 * in a cast that is only implied.
 */
public final class TimeDigits {
  private static final int MILLIS_PRECISION = 3;

  private static final SqlOperator CUT =
      new InternalFunction(
          "CUT_DIGITS",
          ReturnTypes.ARG0,
          Types.lookupMethod(TimeFunctions.class, "cut", Number.class, int.class));

  private TimeDigits() {}

  /** Whether it is a cast that the text has, to a time with fewer digits than milliseconds. */
  public static boolean areCutBy(SqlCall cast) {
    return cast.operand(1) instanceof SqlDataTypeSpec type
        && !type.getParserPosition().equals(SqlParserPos.ZERO)
        && type.getTypeNameSpec() instanceof SqlBasicTypeNameSpec name
        && name.getTypeName().toString().startsWith("TIME")
        && name.getPrecision() >= 0
        && name.getPrecision() < MILLIS_PRECISION;
  }

  /** Mends what such a cast has been converted to. */
  public static RexNode cut(RexBuilder rex, RexNode value, RelDataType operand) {
    RelDataType type = value.getType();
    boolean fits =
        SqlTypeUtil.isDatetime(operand)
            && !RelDataTypeFactoryImpl.isJavaType(operand)
            && operand.getPrecision() <= type.getPrecision();
    return fits || value instanceof RexLiteral || SqlTypeUtil.isNull(operand)
        ? value
        : rex.makeCall(type, CUT, List.of(value, Scalars.integer(rex, type.getPrecision())));
  }
}
