package dev.sieve.runtime.sort;

import com.google.common.primitives.Longs;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.ValueColumn;
import dev.sieve.runtime.vector.ValueType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Compares the values of a sort key with one value, a batch at a time. One thread uses it. */
final class KeyBound {
  private final SortKey key;
  private final SortWords words;
  private final SortBytes bytes;
  private @Nullable Object boxed;
  private long word;
  private boolean exact;
  private byte[] text = new byte[0];

  /** The positions that the last {@link #select} kept. */
  int[] positions = new int[0];

  /** For each of them, whether its value equals the bound. */
  boolean[] tied = new boolean[0];

  KeyBound(SortKey key) {
    this.key = key;
    this.words = new SortWords(key);
    this.bytes = new SortBytes(key.order());
  }

  void set(@Nullable Object value) {
    Column one = new ValueColumn(new @Nullable Object[] {value});
    boxed = key.key(value);
    word = words.read(one, Batch.ALL, 1)[0];
    exact = words.isExact() && word != Long.MIN_VALUE && word != Long.MAX_VALUE;
    if (key.order().isBytes()) {
      bytes.forEach(
          one,
          Batch.ALL,
          0,
          1,
          (i, data, start, end) -> text = Arrays.copyOfRange(data, start, end + BytesVector.SLACK));
    }
  }

  /** Keeps the positions whose value does not come after the bound, and returns their number. */
  int select(Column column, int[] rows, int count) {
    makeRoom(count);
    if (key.order().isNumeric()) {
      return selectNumbers(column, rows, count);
    } else if (key.order().isBytes() && column.type() != ValueType.OBJECT) {
      return selectBytes(column, rows, count);
    }
    int kept = 0;
    for (int i = 0; i < count; i++) {
      kept = keep(kept, i, key.compare(key.key(column.get(rows[i])), boxed));
    }
    return kept;
  }

  /**
   * Keeps at least the positions of a batch's first rows, whatever the bound, and returns their
   * number. It deals the words into as many hands as rows are wanted: no wanted row is above the
   * least word of every hand. So an input in the reverse order is not copied whole.
   */
  int selectBest(Batch batch, int wanted) {
    int count = batch.size();
    makeRoom(count);
    if (!key.order().isNumeric() || count < 2 * wanted) {
      return count;
    }
    long[] values = words.read(batch.column(key.column()), batch.rows(), count);
    long[] least = Arrays.copyOf(values, wanted);
    for (int from = wanted; from < count; from += wanted) {
      for (int hand = 0, hands = Math.min(wanted, count - from); hand < hands; hand++) {
        least[hand] = Math.min(least[hand], values[from + hand]);
      }
    }
    long limit = Longs.max(least);
    int kept = 0;
    for (int i = 0; i < count; i++) {
      if (values[i] <= limit) {
        positions[kept++] = i;
      }
    }
    return kept;
  }

  private void makeRoom(int count) {
    if (positions.length < count) {
      positions = new int[count];
      tied = new boolean[count];
    }
  }

  private int selectNumbers(Column column, int[] rows, int count) {
    long[] values = words.read(column, rows, count);
    boolean decides = exact && words.isExact();
    byte[] nulls = words.nulls();
    long limit = word;
    int kept = 0;
    for (int i = 0; i < count; i++) {
      if (values[i] < limit) {
        kept = keep(kept, i, -1);
      } else if (values[i] == limit) {
        boolean equal = decides || (boxed == null && nulls[i] != 0);
        kept = keep(kept, i, equal ? 0 : key.compare(key.key(column.get(rows[i])), boxed));
      }
    }
    return kept;
  }

  private int selectBytes(Column column, int[] rows, int count) {
    int afterNull = key.nullsFirst() ? 1 : -1;
    int[] signs = positions;
    Arrays.fill(signs, 0, count, boxed == null ? 0 : -afterNull);
    int direction = key.descending() ? -1 : 1;
    bytes.forEach(
        column,
        rows,
        0,
        count,
        (i, data, start, end) ->
            signs[i] = boxed == null ? afterNull : direction * compare(data, start, end - start));
    int kept = 0;
    for (int i = 0; i < count; i++) {
      kept = keep(kept, i, signs[i]);
    }
    return kept;
  }

  private int compare(byte[] data, int start, int length) {
    int boundLength = text.length - BytesVector.SLACK;
    int shorter = Math.min(length, boundLength);
    int common = SortBytes.commonPrefix(data, start, text, 0, shorter);
    return common == shorter
        ? length - boundLength
        : Byte.compareUnsigned(data[start + common], text[common]);
  }

  private int keep(int kept, int position, int sign) {
    positions[kept] = position;
    tied[kept] = sign == 0;
    return sign > 0 ? kept : kept + 1;
  }
}
