package dev.sieve.runtime.scan.table;

import com.google.common.base.Suppliers;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The entries of a dictionary during one scan. Each is decoded once, if the dictionary is small.
 */
public final class DictionaryEntries {
  private static final int MAX_BOXED = 1 << 16;

  /** A larger dictionary seldom has many more rows than entries, which would repay a copy. */
  private static final int MAX_WORDS = 1 << 16;

  /** What writers put in one dictionary page. */
  private static final int MAX_MEASURED = 1 << 18;

  /** A batch of a few columns of such entries is never too large. */
  private static final int SHORT_ENTRY = 64;

  private final Column column;
  private final int size;
  private final Supplier<Long> longest = Suppliers.memoize(this::findLongest);
  private final Supplier<Optional<Words>> words = Suppliers.memoize(this::readWords);

  /** Threads may race to fill a place, which is harmless because the values are immutable. */
  private @Nullable Object @Nullable [] boxed;

  /** Entries that are numbers and never NULL, in the form that their bulk read gives. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record Words(long[] values, int scale) {}

  public DictionaryEntries(Column column, int size) {
    this.column = column;
    this.size = size;
  }

  public int size() {
    return size;
  }

  public @Nullable Object get(int index) {
    if (size > MAX_BOXED) {
      return column.get(index);
    }
    @Nullable Object[] known = boxed;
    if (known == null) {
      known = new Object[size];
      boxed = known;
    }
    Object value = known[index];
    if (value == null) {
      value = column.get(index);
      // A list or a map is not safe to hand to another thread without a lock.
      known[index] = value instanceof Comparable ? value : null;
    }
    return value;
  }

  /** A size that no entry exceeds. */
  public long longest() {
    return longest.get();
  }

  Column column() {
    return column;
  }

  @Nullable Words words() {
    return words.get().orElse(null);
  }

  private long findLongest() {
    long most = column.maxBytes();
    if (most <= SHORT_ENTRY || size > MAX_MEASURED) {
      return most;
    }
    most = 0;
    for (int[] entry = {0}; entry[0] < size; entry[0]++) {
      most = Math.max(most, column.bytes(entry, 1));
    }
    return most;
  }

  private Optional<Words> readWords() {
    ValueType type = column.type();
    if (size > MAX_WORDS
        || type == ValueType.TEXT
        || type == ValueType.BINARY
        || type == ValueType.OBJECT) {
      return Optional.empty();
    }
    int[] all = new int[size];
    Arrays.setAll(all, i -> i);
    if (type == ValueType.DECIMAL) {
      DecimalVector decimals = new DecimalVector();
      decimals.read(column, all, size);
      return decimals.isWide() || decimals.hasNulls()
          ? Optional.empty()
          : Optional.of(new Words(decimals.unscaled(), decimals.scale()));
    }
    LongVector longs =
        type.isFloatingPoint() ? new LongVector(Column::readDoubles) : new LongVector();
    longs.read(column, all, size);
    return longs.hasNulls() ? Optional.empty() : Optional.of(new Words(longs.values(), 0));
  }
}
