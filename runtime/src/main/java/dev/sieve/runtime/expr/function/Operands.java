package dev.sieve.runtime.expr.function;

import dev.sieve.runtime.expr.Expression;
import dev.sieve.runtime.expr.Values;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import dev.sieve.runtime.vector.Vector;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The operands of one call for the current batch, in whichever form its kernel asks for. A number
 * that is NULL reads as zero. It belongs to one stream.
 */
public final class Operands {
  private static final Values NONE = Values.of(Column.NULL);

  /** A buffer for values as long as this costs little to make again. */
  private static final int LONG_VALUE_BYTES = 1 << 16;

  private final List<ValueType> types;
  private final List<Expression.Evaluator> evaluators;
  private final Values[] values;
  private final LongVector[] words;
  private final DecimalVector[] decimals;
  private final BytesVector[] bytes;
  private long[] results = new long[0];
  private byte[] nulls = new byte[0];
  private boolean hasNulls;
  private int size;

  Operands(List<ValueType> types, List<Expression.Evaluator> evaluators) {
    this.types = types;
    this.evaluators = evaluators;
    this.values = new Values[types.size()];
    this.words =
        types.stream()
            .map(
                type ->
                    type.isFloatingPoint() ? new LongVector(Column::readDoubles) : new LongVector())
            .toArray(LongVector[]::new);
    this.decimals = types.stream().map(type -> new DecimalVector()).toArray(DecimalVector[]::new);
    this.bytes = types.stream().map(type -> new BytesVector()).toArray(BytesVector[]::new);
  }

  void evaluate(Batch batch) {
    size = batch.size();
    hasNulls = false;
    for (int i = 0; i < values.length; i++) {
      values[i] = evaluators.get(i).evaluate(batch);
    }
  }

  /** Lets go of the batch, so that a long value is not held once for each call in a plan. */
  void release() {
    for (int i = 0; i < values.length; i++) {
      values[i] = NONE;
      if (bytes[i].data().length > (long) LONG_VALUE_BYTES * size) {
        bytes[i] = new BytesVector();
      }
    }
  }

  /** The number of operands. */
  int count() {
    return values.length;
  }

  ValueType type(int operand) {
    return types.get(operand);
  }

  /** The number of rows. */
  int size() {
    return size;
  }

  boolean isBoxed(int operand) {
    return values[operand].isBoxed();
  }

  /** Integers, or the raw bits of doubles. */
  long[] words(int operand) {
    LongVector vector = read(operand, words[operand]);
    zeroNulls(vector.values(), vector);
    return vector.values();
  }

  DecimalVector decimals(int operand) {
    DecimalVector vector = read(operand, decimals[operand]);
    zeroNulls(vector.unscaled(), vector);
    return vector;
  }

  BytesVector bytes(int operand) {
    return read(operand, bytes[operand]);
  }

  /**
   * The values in a new array. A table may have given them in a class that needs {@link #convert}.
   */
  @Nullable Object[] objects(int operand) {
    return values[operand].objects(size);
  }

  /** 1 for each row in which an operand that has been read is NULL, or null if there is none. */
  byte @Nullable [] nulls() {
    return hasNulls ? nulls : null;
  }

  /** An array for the results. */
  long[] results() {
    if (results.length < size) {
      results = new long[size];
    }
    return results;
  }

  private <V extends Vector> V read(int operand, V into) {
    values[operand].readInto(into, size);
    if (into.hasNulls()) {
      byte[] flags = into.nulls();
      if (nulls.length < size) {
        nulls = new byte[size];
      }
      if (hasNulls) {
        byte[] union = nulls;
        for (int i = 0; i < size; i++) {
          union[i] |= flags[i];
        }
      } else {
        System.arraycopy(flags, 0, nulls, 0, size);
      }
      hasNulls = true;
    }
    return into;
  }

  private static void zeroNulls(long[] numbers, Vector vector) {
    byte[] flags = vector.nulls();
    for (int i = 0, count = vector.hasNulls() ? vector.size() : 0; i < count; i++) {
      numbers[i] &= flags[i] - 1;
    }
  }

  /** A value in the class of its type. */
  static Object convert(Object value, ValueType type) {
    boolean usual =
        type == ValueType.TEXT
            ? value instanceof String
            : type == ValueType.DECIMAL && value instanceof BigDecimal;
    return usual ? value : convertOther(value, type);
  }

  private static Object convertOther(Object value, ValueType type) {
    return switch (type) {
      case DECIMAL -> DecimalVector.toDecimal(value);
      case TEXT -> value.toString();
      case FLOAT, DOUBLE ->
          type.box(
              Double.doubleToRawLongBits(
                  value instanceof Number number
                      ? number.doubleValue()
                      : Double.parseDouble(value.toString())));
      case BINARY, OBJECT -> value;
      default -> type.box(LongVector.toLong(value));
    };
  }
}
