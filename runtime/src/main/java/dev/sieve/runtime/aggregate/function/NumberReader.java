package dev.sieve.runtime.aggregate.function;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.Vector;
import java.math.BigDecimal;

/** Reads the numbers of one argument as words, from one batch after another. */
final class NumberReader {
  /** Up to this, a power of ten is exactly a {@code double}. */
  private static final int MAX_EXACT_POWER = 22;

  private final Argument argument;
  private final LongVector words;
  private final DecimalVector decimals = new DecimalVector();

  NumberReader(Argument argument) {
    this.argument = argument;
    this.words = argument.newWords();
  }

  /** Reads integers, unscaled decimals, or the bits of doubles. */
  void read(Batch rows) {
    vector().read(rows, argument.column());
    // ROUND, FLOOR and their kin give fewer places than their type has.
    if (!argument.isWord() && decimals.scale() < argument.scale()) {
      decimals.widenScale(argument.scale());
    }
  }

  /** Reads numbers of any type as the bits of doubles. */
  void readAsDoubles(Batch rows) {
    read(rows);
    if (argument.type().isFloatingPoint()) {
      return;
    }
    long[] values = values();
    int scale = argument.isWord() ? 0 : decimals.scale();
    if (!argument.isWord() && (decimals.isWide() || scale < 0 || scale > MAX_EXACT_POWER)) {
      for (int i = 0; i < rows.size(); i++) {
        BigDecimal value = decimals.get(i);
        values[i] = value == null ? 0 : Double.doubleToRawLongBits(value.doubleValue());
      }
      return;
    }
    double unit = Math.pow(10, scale);
    for (int i = 0, count = rows.size(); i < count; i++) {
      values[i] = Double.doubleToRawLongBits(values[i] / unit);
    }
  }

  Vector vector() {
    return argument.isWord() ? words : decimals;
  }

  /** The words that were read, which the caller may change. */
  long[] values() {
    return argument.isWord() ? words.values() : decimals.unscaled();
  }

  /** Whether the words of {@link #read} are not the values, at the argument's scale. */
  boolean isWide() {
    return !argument.isWord() && (decimals.isWide() || decimals.scale() != argument.scale());
  }

  /** An exact number that is not NULL. */
  BigDecimal decimal(int position) {
    return argument.isWord()
        ? BigDecimal.valueOf(words.values()[position])
        : requireNonNull(decimals.get(position));
  }
}
