package dev.sieve.sql.converter;

import dev.sieve.logical.Scalars;
import java.math.BigDecimal;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Mends what Calcite has converted a TIMESTAMPDIFF to.
 *
 * <p>The fault: it counts weeks, and fractions of a second, from whole seconds in an INTEGER. That
 * loses the milliseconds, and overflows after 68 years. And it gives years for decades.
 */
public final class TimeDifferences {
  private TimeDifferences() {}

  public static RexNode mend(SqlCall written, RexNode value, RexBuilder rex) {
    TimeUnit unit =
        written.getOperandList().stream()
            .filter(SqlIntervalQualifier.class::isInstance)
            .map(qualifier -> ((SqlIntervalQualifier) qualifier).getStartUnit())
            .findAny()
            .orElse(TimeUnit.EPOCH);
    RexNode inner = value;
    while (inner instanceof RexCall call && !SqlTypeUtil.isInterval(call.getType())) {
      inner = call.operands.get(0);
    }
    if (!(inner instanceof RexCall difference)) {
      return value;
    }
    RexNode count =
        switch (unit) {
          case WEEK -> wholes(difference, TimeUnit.DAY, 7, rex);
          case DECADE -> wholes(difference, TimeUnit.YEAR, 10, rex);
          case MILLISECOND, MICROSECOND, NANOSECOND -> fractions(difference, unit, rex);
          default -> value;
        };
    return rex.ensureType(value.getType(), count, true);
  }

  private static RexNode wholes(RexCall difference, TimeUnit unit, int size, RexBuilder rex) {
    RelDataTypeFactory types = rex.getTypeFactory();
    RelDataType interval =
        types.createTypeWithNullability(
            types.createSqlIntervalType(new SqlIntervalQualifier(unit, null, SqlParserPos.ZERO)),
            difference.getType().isNullable());
    RexNode units =
        rex.ensureType(
            types.createSqlType(SqlTypeName.INTEGER),
            difference.clone(interval, difference.operands),
            true);
    return rex.makeCall(SqlStdOperatorTable.DIVIDE_INTEGER, units, Scalars.integer(rex, size));
  }

  private static RexNode fractions(RexCall difference, TimeUnit unit, RexBuilder rex) {
    int digits = unit == TimeUnit.MILLISECOND ? 3 : unit == TimeUnit.MICROSECOND ? 6 : 9;
    RelDataType seconds = rex.getTypeFactory().createSqlType(SqlTypeName.DECIMAL, 19, digits);
    return rex.makeCall(
        SqlStdOperatorTable.MULTIPLY,
        rex.makeAbstractCast(
            rex.getTypeFactory().createTypeWithNullability(seconds, difference.type.isNullable()),
            difference,
            false),
        rex.makeExactLiteral(BigDecimal.TEN.pow(digits)));
  }
}
