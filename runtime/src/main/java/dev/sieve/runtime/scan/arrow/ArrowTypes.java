package dev.sieve.runtime.scan.arrow;

import static org.apache.calcite.avatica.util.DateTimeUtils.MILLIS_PER_DAY;

import com.google.common.base.Strings;
import com.google.common.base.Utf8;
import dev.sieve.runtime.scan.arrow.column.ColumnFormat;
import dev.sieve.runtime.scan.arrow.column.Decoding;
import dev.sieve.runtime.scan.types.DataField;
import dev.sieve.runtime.scan.types.DataType;
import dev.sieve.runtime.scan.types.DataType.Kind;
import dev.sieve.runtime.vector.ValueType;
import java.sql.Date;
import java.sql.Struct;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** The type of each Arrow field, and the way to read its buffers. */
final class ArrowTypes {
  private static final int UUID_BYTES = 16;
  private static final Set<Integer> WORD_BITS = Set.of(8, 16, 32, 64);

  private ArrowTypes() {}

  record Reading(DataType type, ColumnFormat format) {}

  static List<DataField> fields(Schema schema) {
    return DataField.uniquelyNamed(schema.getFields().stream().map(ArrowTypes::field).toList());
  }

  /** The field of an encoded field's dictionary. */
  static Field valuesOf(Field field) {
    return new Field(
        field.getName(),
        new FieldType(true, field.getType(), null, field.getMetadata()),
        field.getChildren());
  }

  static Reading of(Field field) {
    if (field.getDictionary() != null) {
      ArrowType.Int index = field.getDictionary().getIndexType();
      return WORD_BITS.contains(index.getBitWidth())
          ? new Reading(
              of(valuesOf(field)).type,
              ColumnFormat.indices(index.getBitWidth() / Byte.SIZE, index.getIsSigned()))
          : unknown(index);
    }
    ArrowType type = field.getType();
    String name = field.getMetadata().get(ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME);
    if ("arrow.uuid".equals(name) && type.equals(new ArrowType.FixedSizeBinary(UUID_BYTES))) {
      return of(Kind.UUID, ColumnFormat.fixedBytes(UUID_BYTES, Decoding.UUID));
    }
    return switch (type.getTypeID()) {
      case Null -> of(Kind.NULL, ColumnFormat.NULL);
      case Bool -> of(Kind.BOOLEAN, ColumnFormat.BOOLEAN);
      case Int -> integer((ArrowType.Int) type);
      case FloatingPoint -> floating((ArrowType.FloatingPoint) type);
      case Decimal -> decimal((ArrowType.Decimal) type);
      case Utf8 -> of(Kind.TEXT, ColumnFormat.offsets(4, Decoding.TEXT));
      case LargeUtf8 -> of(Kind.TEXT, ColumnFormat.offsets(8, Decoding.TEXT));
      case Utf8View -> of(Kind.TEXT, ColumnFormat.views(Decoding.TEXT));
      case Binary -> of(Kind.BINARY, ColumnFormat.offsets(4, Decoding.BINARY));
      case LargeBinary -> of(Kind.BINARY, ColumnFormat.offsets(8, Decoding.BINARY));
      case BinaryView -> of(Kind.BINARY, ColumnFormat.views(Decoding.BINARY));
      case FixedSizeBinary -> fixedBinary((ArrowType.FixedSizeBinary) type);
      case Date -> date((ArrowType.Date) type);
      case Time -> time((ArrowType.Time) type);
      case Timestamp -> timestamp((ArrowType.Timestamp) type);
      case Duration -> counting(Kind.DURATION, ((ArrowType.Duration) type).getUnit(), Long.BYTES);
      case Interval -> interval((ArrowType.Interval) type);
      case Struct -> struct(field.getChildren());
      default -> field.getChildren().size() == 1 ? list(field) : unknown(type);
    };
  }

  private static DataField field(Field field) {
    DataType type = of(field).type;
    // A dictionary may hold a NULL, whatever the field says of its indices.
    return new DataField(
        Strings.nullToEmpty(field.getName()),
        type,
        field.isNullable()
            || field.getDictionary() != null
            || type.kind() == Kind.NULL
            || type.kind() == Kind.UNKNOWN);
  }

  private static Reading integer(ArrowType.Int type) {
    if (!WORD_BITS.contains(type.getBitWidth())) {
      return unknown(type);
    }
    int width = type.getBitWidth() / Byte.SIZE;
    DataType integer = DataType.sized(type.getIsSigned() ? Kind.SIGNED : Kind.UNSIGNED, width);
    return new Reading(integer, ColumnFormat.integers(width, type.getIsSigned(), integer.form()));
  }

  private static Reading floating(ArrowType.FloatingPoint type) {
    int width =
        switch (type.getPrecision()) {
          case HALF -> 2;
          case SINGLE -> Float.BYTES;
          case DOUBLE -> Double.BYTES;
        };
    return new Reading(
        DataType.sized(Kind.FLOAT, Math.max(Float.BYTES, width)), ColumnFormat.floats(width));
  }

  private static Reading decimal(ArrowType.Decimal type) {
    return Set.of(32, 64, 128, 256).contains(type.getBitWidth())
        ? new Reading(
            DataType.decimal(type.getPrecision(), type.getScale()),
            ColumnFormat.decimals(type.getBitWidth() / Byte.SIZE, type.getScale()))
        : unknown(type);
  }

  private static Reading fixedBinary(ArrowType.FixedSizeBinary type) {
    int width = type.getByteWidth();
    return width < 0
        ? unknown(type)
        : new Reading(
            DataType.sized(Kind.BINARY, width), ColumnFormat.fixedBytes(width, Decoding.BINARY));
  }

  private static Reading date(ArrowType.Date type) {
    return of(
        Kind.DATE,
        type.getUnit() == DateUnit.DAY
            ? ColumnFormat.integers(4, true, ValueType.INT)
            : ColumnFormat.converted(
                millis -> Math.toIntExact(Math.floorDiv(millis, MILLIS_PER_DAY)), ValueType.INT));
  }

  private static Reading time(ArrowType.Time type) {
    int width = digits(type.getUnit()) > 3 ? Long.BYTES : Integer.BYTES;
    return type.getBitWidth() == width * Byte.SIZE
        ? counting(Kind.TIME, type.getUnit(), width)
        : unknown(type);
  }

  private static Reading timestamp(ArrowType.Timestamp type) {
    Kind kind = Strings.isNullOrEmpty(type.getTimezone()) ? Kind.TIMESTAMP : Kind.INSTANT;
    return counting(kind, type.getUnit(), Long.BYTES);
  }

  private static Reading interval(ArrowType.Interval type) {
    return switch (type.getUnit()) {
      case YEAR_MONTH -> of(Kind.MONTHS, ColumnFormat.integers(4, true, ValueType.INT));
      case DAY_TIME ->
          new Reading(
              DataType.time(Kind.DURATION, 3),
              ColumnFormat.converted(
                  word -> (int) word * MILLIS_PER_DAY + (word >> 32), ValueType.LONG));
      // No SQL interval has both months and days.
      case MONTH_DAY_NANO -> unknown(type);
    };
  }

  private static Reading struct(List<Field> fields) {
    return new Reading(
        DataType.struct(fields.stream().map(ArrowTypes::field).toList()),
        ColumnFormat.structs(fields.stream().map(field -> of(field).format).toList()));
  }

  private static Reading list(Field field) {
    Reading item = of(field.getChildren().get(0));
    DataType list = DataType.list(item.type);
    return switch (field.getType().getTypeID()) {
      case List -> new Reading(list, ColumnFormat.lists(4, item.format, false));
      case LargeList -> new Reading(list, ColumnFormat.lists(8, item.format, false));
      case ListView -> new Reading(list, ColumnFormat.listViews(4, item.format));
      case LargeListView -> new Reading(list, ColumnFormat.listViews(8, item.format));
      case FixedSizeList ->
          new Reading(
              list,
              ColumnFormat.fixedLists(
                  ((ArrowType.FixedSizeList) field.getType()).getListSize(), item.format));
      case Map ->
          item.type.kind() == Kind.STRUCT && item.type.children().size() == 2
              ? new Reading(
                  DataType.map(item.type.child(0), item.type.child(1)),
                  ColumnFormat.lists(4, item.format, true))
              : unknown(field.getType());
      default -> unknown(field.getType());
    };
  }

  private static Reading counting(Kind kind, TimeUnit unit, int width) {
    return new Reading(
        DataType.time(kind, digits(unit)), ColumnFormat.integers(width, true, ValueType.LONG));
  }

  private static int digits(TimeUnit unit) {
    return switch (unit) {
      case SECOND -> 0;
      case MILLISECOND -> 3;
      case MICROSECOND -> 6;
      case NANOSECOND -> 9;
    };
  }

  private static Reading of(Kind kind, ColumnFormat format) {
    return new Reading(DataType.of(kind), format);
  }

  private static Reading unknown(ArrowType type) {
    return new Reading(DataType.unknown("Arrow's " + type), ColumnFormat.NULL);
  }
}
