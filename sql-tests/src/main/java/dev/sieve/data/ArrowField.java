package dev.sieve.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.arrow.vector.types.TimeUnit.MILLISECOND;

import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.LongVector;
import java.math.BigDecimal;
import java.util.UUID;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.DurationVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.IntervalYearVector;
import org.apache.arrow.vector.TimeMilliVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.UuidVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.extension.UuidType;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * The Arrow type that holds a SQL type, and the way to put one of Calcite's values in its vector.
 */
record ArrowField(ArrowType type, Setter setter) {
  /** Sets a value that is not NULL. */
  @FunctionalInterface
  interface Setter {
    void set(FieldVector vector, int row, Object value);
  }

  /** Returns null if Arrow cannot hold the type. */
  static @Nullable ArrowField of(RelDataType type) {
    if (SqlTypeName.YEAR_INTERVAL_TYPES.contains(type.getSqlTypeName())) {
      return new ArrowField(
          new ArrowType.Interval(IntervalUnit.YEAR_MONTH),
          (v, i, x) -> ((IntervalYearVector) v).setSafe(i, (int) LongVector.toLong(x)));
    }
    if (SqlTypeName.DAY_INTERVAL_TYPES.contains(type.getSqlTypeName())) {
      return new ArrowField(
          new ArrowType.Duration(MILLISECOND),
          (v, i, x) -> ((DurationVector) v).setSafe(i, LongVector.toLong(x)));
    }
    return switch (type.getSqlTypeName()) {
      case NULL -> new ArrowField(ArrowType.Null.INSTANCE, (v, i, x) -> {});
      case BOOLEAN ->
          new ArrowField(
              ArrowType.Bool.INSTANCE,
              (v, i, x) -> ((BitVector) v).setSafe(i, (int) LongVector.toLong(x)));
      case TINYINT -> integer(8, true);
      case SMALLINT -> integer(16, true);
      case INTEGER -> integer(32, true);
      case BIGINT -> integer(64, true);
      case UTINYINT -> integer(8, false);
      case USMALLINT -> integer(16, false);
      case UINTEGER -> integer(32, false);
      case UBIGINT -> integer(64, false);
      case REAL -> floating(FloatingPointPrecision.SINGLE);
      case FLOAT, DOUBLE -> floating(FloatingPointPrecision.DOUBLE);
      case DECIMAL ->
          new ArrowField(
              new ArrowType.Decimal(type.getPrecision(), type.getScale(), 128),
              (v, i, x) ->
                  ((DecimalVector) v).setSafe(i, ((BigDecimal) x).setScale(type.getScale())));
      case CHAR, VARCHAR ->
          new ArrowField(
              ArrowType.Utf8.INSTANCE,
              (v, i, x) -> ((VarCharVector) v).setSafe(i, x.toString().getBytes(UTF_8)));
      case BINARY, VARBINARY ->
          new ArrowField(
              ArrowType.Binary.INSTANCE,
              (v, i, x) -> ((VarBinaryVector) v).setSafe(i, BytesVector.encode(x)));
      case UUID ->
          new ArrowField(UuidType.INSTANCE, (v, i, x) -> ((UuidVector) v).setSafe(i, (UUID) x));
      case DATE ->
          new ArrowField(
              new ArrowType.Date(DateUnit.DAY),
              (v, i, x) -> ((DateDayVector) v).setSafe(i, (int) LongVector.toLong(x)));
      case TIME ->
          new ArrowField(
              new ArrowType.Time(MILLISECOND, 32),
              (v, i, x) -> ((TimeMilliVector) v).setSafe(i, (int) LongVector.toLong(x)));
      case TIMESTAMP -> timestamp(null);
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> timestamp("UTC");
      default -> null;
    };
  }

  private static ArrowField integer(int bits, boolean signed) {
    return new ArrowField(
        new ArrowType.Int(bits, signed),
        (v, i, x) -> ((BaseIntVector) v).setWithPossibleTruncate(i, LongVector.toLong(x)));
  }

  private static ArrowField floating(FloatingPointPrecision precision) {
    return new ArrowField(
        new ArrowType.FloatingPoint(precision),
        (v, i, x) ->
            ((FloatingPointVector) v).setSafeWithPossibleTruncate(i, ((Number) x).doubleValue()));
  }

  private static ArrowField timestamp(@Nullable String zone) {
    return new ArrowField(
        new ArrowType.Timestamp(MILLISECOND, zone),
        (v, i, x) -> ((TimeStampVector) v).setSafe(i, LongVector.toLong(x)));
  }
}
