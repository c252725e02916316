package dev.sieve.runtime.scan.types;

import com.google.common.math.LongMath;
import dev.sieve.runtime.scan.types.DataType.Kind;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.ValueType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.joou.UByte;
import org.joou.UInteger;
import org.joou.ULong;
import org.joou.UShort;
import org.jspecify.annotations.Nullable;

/**
 * Turns stored values, in their type's {@linkplain DataType#form form}, into Calcite's values of a
 * type that {@linkplain Widening#holds holds} them. It keeps their order, so it serves for the
 * bounds in statistics too.
 *
 * @param exactScale the scale of the decimals of milliseconds that times become, or 0 to round them
 *     down
 */
public record Conversion(DataType stored, DataType wanted, int exactScale, Origin origin) {
  public Column apply(Column column) {
    if (column == Column.NULL || isIdentity()) {
      return column;
    } else if (column.type() == ValueType.OBJECT
        || wanted.kind() == Kind.FLOAT
        || (isUnsignedLong() && wanted.kind() != Kind.UNSIGNED)) {
      return new BoxedColumn(column, function());
    } else if (givesDecimals()) {
      return new RescaledColumn(column, impliedScale(), decimalScale(), function());
    } else if (wanted.kind() == Kind.UNSIGNED) {
      return new RecastColumn(column, null, ValueType.OBJECT, function());
    }
    return new RecastColumn(
        column, wanted.isTime() ? toMilliseconds() : null, wordType(), function());
  }

  /** Converts one value. */
  public Object value(Object value) {
    return function().apply(value);
  }

  /** Whether different stored values stay different, and of their kind. */
  public boolean isReversible() {
    return (stored.kind() == Kind.FLOAT) == (wanted.kind() == Kind.FLOAT)
        && (stored.finerDigits() == 0 || givesDecimals());
  }

  /** The stored number that a {@linkplain #isReversible reversible} conversion turns into this. */
  public BigDecimal reverse(BigDecimal number) {
    return number.movePointRight(impliedScale());
  }

  private boolean isIdentity() {
    return switch (wanted.kind()) {
      case UNSIGNED, TIME -> false;
      case TIMESTAMP, INSTANT, DURATION -> stored.millisecondScale() == 0 && !givesDecimals();
      case DECIMAL -> stored.kind() == Kind.DECIMAL && stored.scale() == decimalScale();
      case SIGNED, FLOAT -> stored.equals(wanted);
      case LIST, STRUCT, MAP ->
          stored.equals(wanted)
              && IntStream.range(0, wanted.children().size())
                  .allMatch(i -> child(i, i).isIdentity());
      default -> true;
    };
  }

  private UnaryOperator<Object> function() {
    if (stored.kind() == Kind.NULL || isIdentity()) {
      return UnaryOperator.identity();
    } else if (givesDecimals()) {
      return value -> exact(value).setScale(decimalScale());
    }
    return switch (wanted.kind()) {
      case SIGNED -> value -> wanted.form().box(((Number) value).longValue());
      case UNSIGNED -> value -> unsigned((Long) value);
      case FLOAT -> this::toDouble;
      case LIST -> list(child(0, 0).nullSafe());
      case MAP -> map(child(0, 0).nullSafe(), child(1, 1).nullSafe());
      case STRUCT -> struct();
      default -> {
        LongUnaryOperator millis = toMilliseconds();
        yield value ->
            wordType()
                .box(
                    value instanceof Long count
                        ? millis.applyAsLong(count)
                        : exact(value).setScale(0, RoundingMode.FLOOR).longValue());
      }
    };
  }

  private boolean givesDecimals() {
    return wanted.kind() == Kind.DECIMAL || (exactScale > 0 && wanted.isTime());
  }

  private int decimalScale() {
    return wanted.isTime() ? exactScale : Math.max(0, wanted.scale());
  }

  private int impliedScale() {
    return stored.isTime() ? stored.millisecondScale() : 0;
  }

  private ValueType wordType() {
    return wanted.kind() == Kind.TIME ? ValueType.INT : wanted.form();
  }

  private boolean isUnsignedLong() {
    return stored.kind() == Kind.UNSIGNED && stored.size() == Long.BYTES;
  }

  private BigDecimal exact(Object value) {
    return DecimalVector.toDecimal(isUnsignedLong() ? ULong.valueOf((Long) value) : value)
        .scaleByPowerOfTen(-impliedScale());
  }

  private Object unsigned(long bits) {
    return switch (wanted.size()) {
      case Byte.BYTES -> UByte.valueOf((byte) bits);
      case Short.BYTES -> UShort.valueOf((short) bits);
      case Integer.BYTES -> UInteger.valueOf((int) bits);
      default -> ULong.valueOf(bits);
    };
  }

  private Object toDouble(Object value) {
    if (!stored.isInteger()) {
      return ((Number) value).doubleValue();
    }
    BigDecimal integer = exact(value);
    double number = integer.doubleValue();
    if (new BigDecimal(number).compareTo(integer) != 0) {
      throw origin.error(
          "other files have the column as DOUBLE, which cannot hold its value " + integer);
    }
    return number;
  }

  /** Calcite counts milliseconds. Rounding down keeps a time before 1970 within its second. */
  private LongUnaryOperator toMilliseconds() {
    int digits = stored.millisecondScale();
    long factor = LongMath.pow(10, Math.abs(digits));
    boolean narrow = wordType() == ValueType.INT;
    return count -> {
      try {
        long millis = digits < 0 ? Math.multiplyExact(count, factor) : Math.floorDiv(count, factor);
        return narrow ? Math.toIntExact(millis) : millis;
      } catch (ArithmeticException e) {
        throw origin.error("the value " + count + " is outside the range of its SQL type", e);
      }
    };
  }

  private Conversion child(int storedIndex, int wantedIndex) {
    return new Conversion(stored.child(storedIndex), wanted.child(wantedIndex), exactScale, origin);
  }

  /** A function that leaves NULL as it is. */
  private interface NullSafe {
    @Nullable Object apply(@Nullable Object value);
  }

  private NullSafe nullSafe() {
    UnaryOperator<Object> function = function();
    return value -> value == null ? null : function.apply(value);
  }

  private static UnaryOperator<Object> list(NullSafe items) {
    return value -> {
      List<@Nullable Object> list = new ArrayList<>(((List<?>) value).size());
      ((List<?>) value).forEach(item -> list.add(items.apply(item)));
      return list;
    };
  }

  private static UnaryOperator<Object> map(NullSafe keys, NullSafe values) {
    return value -> {
      Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
      ((Map<?, ?>) value).forEach((key, item) -> map.put(keys.apply(key), values.apply(item)));
      return map;
    };
  }

  private UnaryOperator<Object> struct() {
    int[] places = DataField.match(wanted.children(), stored.children());
    List<NullSafe> fields = new ArrayList<>();
    for (int place : places) {
      fields.add(place < 0 ? value -> null : child(place, fields.size()).nullSafe());
    }
    return value -> {
      @Nullable Object[] row = new Object[places.length];
      for (int i = 0; i < row.length; i++) {
        row[i] = places[i] < 0 ? null : fields.get(i).apply(((Object[]) value)[places[i]]);
      }
      return row;
    };
  }
}
