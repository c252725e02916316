package dev.sieve.arrow;

import static org.apache.calcite.avatica.util.DateTimeUtils.MILLIS_PER_DAY;

import com.google.common.base.Strings;
import com.google.common.base.Utf8;
import dev.sieve.logical.list.WideDecimals;
import dev.sieve.runtime.scan.arrow.column.ColumnFormat;
import dev.sieve.runtime.scan.arrow.column.Decoding;
import dev.sieve.runtime.vector.ValueType;
import java.util.List;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.calcite.avatica.util.TimeUnitRange;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelProtoDataType;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.joou.UByte;
import org.joou.UInteger;
import org.joou.ULong;
import org.joou.UShort;
import org.jspecify.annotations.Nullable;

/**
 * The SQL type of an Arrow field, and the way to read its values as that type.
 *
 * @param finerDigits those of a time beyond the milliseconds that its SQL type has
 */
record ColumnType(RelProtoDataType sql, ColumnFormat format, int finerDigits) {

  private static final int UUID_BYTES = 16;
  private static final Set<Integer> WORD_BITS = Set.of(8, 16, 32, 64);

  ColumnType(RelProtoDataType sql, ColumnFormat format) {
    this(sql, format, 0);
  }

  /** The format that gives every digit of a fine time, as a decimal of milliseconds. */
  ColumnFormat exactFormat(int scale) {
    return ColumnFormat.decimals(Long.BYTES, finerDigits, scale);
  }

  /** Returns null if SQL has no type for the field. */
  static @Nullable ColumnType of(Field field) {
    if (field.getDictionary() != null
        && !WORD_BITS.contains(field.getDictionary().getIndexType().getBitWidth())) {
      return null;
    }
    ArrowType type = field.getType();
    String name = field.getMetadata().get(ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME);
    return "arrow.uuid".equals(name) && type.equals(new ArrowType.FixedSizeBinary(UUID_BYTES))
        ? of(SqlTypeName.UUID, ColumnFormat.fixedBytes(UUID_BYTES, Decoding.UUID))
        : of(type);
  }

  private static @Nullable ColumnType of(ArrowType type) {
    return switch (type.getTypeID()) {
      case Null -> of(SqlTypeName.NULL, ColumnFormat.NULL);
      case Bool -> of(SqlTypeName.BOOLEAN, ColumnFormat.BOOLEAN);
      case Int -> integer((ArrowType.Int) type);
      case FloatingPoint -> floating((ArrowType.FloatingPoint) type);
      case Decimal -> decimal((ArrowType.Decimal) type);
      case Utf8 -> of(SqlTypeName.VARCHAR, ColumnFormat.offsets(4, Decoding.TEXT));
      case LargeUtf8 -> of(SqlTypeName.VARCHAR, ColumnFormat.offsets(8, Decoding.TEXT));
      case Utf8View -> of(SqlTypeName.VARCHAR, ColumnFormat.views(Decoding.TEXT));
      case Binary -> of(SqlTypeName.VARBINARY, ColumnFormat.offsets(4, Decoding.BINARY));
      case LargeBinary -> of(SqlTypeName.VARBINARY, ColumnFormat.offsets(8, Decoding.BINARY));
      case BinaryView -> of(SqlTypeName.VARBINARY, ColumnFormat.views(Decoding.BINARY));
      case FixedSizeBinary -> fixedBinary(((ArrowType.FixedSizeBinary) type).getByteWidth());
      case Date -> date((ArrowType.Date) type);
      case Time -> time((ArrowType.Time) type);
      case Timestamp -> timestamp((ArrowType.Timestamp) type);
      case Duration -> duration((ArrowType.Duration) type);
      case Interval -> interval((ArrowType.Interval) type);
      default -> null;
    };
  }

  private static @Nullable ColumnType integer(ArrowType.Int type) {
    if (type.getIsSigned()) {
      return switch (type.getBitWidth()) {
        case 8 -> of(SqlTypeName.TINYINT, ColumnFormat.signed(1, ValueType.BYTE));
        case 16 -> of(SqlTypeName.SMALLINT, ColumnFormat.signed(2, ValueType.SHORT));
        case 32 -> of(SqlTypeName.INTEGER, ColumnFormat.signed(4, ValueType.INT));
        case 64 -> of(SqlTypeName.BIGINT, ColumnFormat.signed(8, ValueType.LONG));
        default -> null;
      };
    }
    return switch (type.getBitWidth()) {
      case 8 -> of(SqlTypeName.UTINYINT, ColumnFormat.unsigned(1, UByte::valueOf));
      case 16 ->
          of(SqlTypeName.USMALLINT, ColumnFormat.unsigned(2, word -> UShort.valueOf((int) word)));
      case 32 -> of(SqlTypeName.UINTEGER, ColumnFormat.unsigned(4, UInteger::valueOf));
      case 64 -> of(SqlTypeName.UBIGINT, ColumnFormat.unsigned(8, ULong::valueOf));
      default -> null;
    };
  }

  private static ColumnType floating(ArrowType.FloatingPoint type) {
    return switch (type.getPrecision()) {
      case HALF -> of(SqlTypeName.REAL, ColumnFormat.floats(2));
      case SINGLE -> of(SqlTypeName.REAL, ColumnFormat.floats(4));
      case DOUBLE -> of(SqlTypeName.DOUBLE, ColumnFormat.floats(8));
    };
  }

  private static @Nullable ColumnType decimal(ArrowType.Decimal type) {
    int scale = type.getScale();
    if (!Set.of(32, 64, 128, 256).contains(type.getBitWidth())
        || type.getPrecision() < 1
        || type.getPrecision() > ArrowTypeSystem.MAX_DIGITS
        || scale < -ArrowTypeSystem.MAX_DIGITS
        || scale > ArrowTypeSystem.MAX_DIGITS) {
      return null;
    }
    int precision = Math.max(type.getPrecision() - Math.min(scale, 0), scale);
    return new ColumnType(
        types -> decimal(types, precision, Math.max(scale, 0)),
        ColumnFormat.decimals(type.getBitWidth() / Byte.SIZE, scale, Math.max(scale, 0)));
  }

  /**
   * The type with all its digits, even past the type system's limit, if the factory keeps them
   * where two such values meet. Calcite's own factory would then drop the fraction, and gets its
   * own limit.
   */
  private static RelDataType decimal(RelDataTypeFactory types, int precision, int scale) {
    RelDataType whole = WideDecimals.type(types, precision, scale);
    RelDataType common =
        types.leastRestrictive(List.of(whole, types.createSqlType(SqlTypeName.DECIMAL, 1, 0)));
    return common != null && common.getPrecision() >= precision && common.getScale() == scale
        ? whole
        : types.createSqlType(SqlTypeName.DECIMAL, precision, scale);
  }

  private static @Nullable ColumnType fixedBinary(int width) {
    return width < 0
        ? null
        : of(SqlTypeName.BINARY, width, ColumnFormat.fixedBytes(width, Decoding.BINARY));
  }

  private static ColumnType date(ArrowType.Date type) {
    return of(
        SqlTypeName.DATE,
        type.getUnit() == DateUnit.DAY
            ? ColumnFormat.signed(4, ValueType.INT)
            : ColumnFormat.converted(
                8,
                millis -> Math.toIntExact(Math.floorDiv(millis, MILLIS_PER_DAY)),
                ValueType.INT));
  }

  private static @Nullable ColumnType time(ArrowType.Time type) {
    if (type.getBitWidth() != (finerDigits(type.getUnit()) == 0 ? Integer.SIZE : Long.SIZE)) {
      return null;
    }
    LongUnaryOperator convert = toMillis(type.getUnit()).andThen(Math::toIntExact);
    return of(
            SqlTypeName.TIME,
            precision(type.getUnit()),
            ColumnFormat.converted(type.getBitWidth() / Byte.SIZE, convert, ValueType.INT))
        .counting(type.getUnit());
  }

  /** With a zone, Arrow counts from the epoch in UTC, as Calcite does for its local time zone. */
  private static ColumnType timestamp(ArrowType.Timestamp type) {
    return of(
            Strings.isNullOrEmpty(type.getTimezone())
                ? SqlTypeName.TIMESTAMP
                : SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE,
            precision(type.getUnit()),
            millis(type.getUnit()))
        .counting(type.getUnit());
  }

  private static ColumnType duration(ArrowType.Duration type) {
    return interval(TimeUnitRange.DAY_TO_SECOND, millis(type.getUnit())).counting(type.getUnit());
  }

  private static @Nullable ColumnType interval(ArrowType.Interval type) {
    return switch (type.getUnit()) {
      case YEAR_MONTH ->
          interval(TimeUnitRange.YEAR_TO_MONTH, ColumnFormat.signed(4, ValueType.INT));
      case DAY_TIME ->
          interval(
              TimeUnitRange.DAY_TO_SECOND,
              ColumnFormat.converted(
                  8, word -> (int) word * MILLIS_PER_DAY + (word >> 32), ValueType.LONG));
      // No SQL interval has both months and days.
      case MONTH_DAY_NANO -> null;
    };
  }

  private static ColumnType interval(TimeUnitRange units, ColumnFormat format) {
    return new ColumnType(
        types ->
            types.createSqlIntervalType(
                new SqlIntervalQualifier(units.startUnit, units.endUnit, SqlParserPos.ZERO)),
        format);
  }

  private static ColumnFormat millis(TimeUnit unit) {
    return unit == TimeUnit.MILLISECOND
        ? ColumnFormat.signed(8, ValueType.LONG)
        : ColumnFormat.converted(8, toMillis(unit), ValueType.LONG);
  }

  /** Calcite counts milliseconds. Rounding down keeps a time before 1970 within its second. */
  private static LongUnaryOperator toMillis(TimeUnit unit) {
    return switch (unit) {
      case SECOND -> seconds -> Math.multiplyExact(seconds, 1000);
      case MILLISECOND -> LongUnaryOperator.identity();
      case MICROSECOND -> micros -> Math.floorDiv(micros, 1000);
      case NANOSECOND -> nanos -> Math.floorDiv(nanos, 1_000_000);
    };
  }

  private ColumnType counting(TimeUnit unit) {
    return new ColumnType(sql, format, finerDigits(unit));
  }

  private static int finerDigits(TimeUnit unit) {
    return switch (unit) {
      case SECOND, MILLISECOND -> 0;
      case MICROSECOND -> 3;
      case NANOSECOND -> 6;
    };
  }

  private static int precision(TimeUnit unit) {
    return unit == TimeUnit.SECOND ? 0 : 3;
  }

  private static ColumnType of(SqlTypeName name, ColumnFormat format) {
    return new ColumnType(types -> types.createSqlType(name), format);
  }

  private static ColumnType of(SqlTypeName name, int precision, ColumnFormat format) {
    return new ColumnType(types -> types.createSqlType(name, precision), format);
  }
}
