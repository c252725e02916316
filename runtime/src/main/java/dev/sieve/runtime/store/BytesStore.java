package dev.sieve.runtime.store;

import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.ValueType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Stores strings or binaries end to end in pages of bytes. A row's word is its page, its offset and
 * its length. A value that is longer than a page has one to itself.
 */
final class BytesStore extends ColumnStore {
  private static final int PAGE_BITS = 16;
  private static final int PAGE_BYTES = 1 << PAGE_BITS;
  private static final int FIRST_PAGE_BYTES = 256;

  /** The length that stands for a whole page. */
  private static final int WHOLE = PAGE_BYTES - 1;

  /** A buffer for values as long as this costs little to make again, and much to keep. */
  private static final int LONG_VALUE_BYTES = 1024;

  private final ValueType type;
  private final WordPages places = new WordPages();
  private BytesVector buffer = new BytesVector();
  private byte[][] pages = {new byte[0]};
  private int pageCount = 1;

  /** The page that is being filled, and how much of it is. */
  private int open;

  private int filled;
  private long pageBytes;
  private int longest;

  BytesStore(ValueType type) {
    this.type = type;
  }

  @Override
  public void append(Column from, int[] rows, int count) {
    buffer.read(from, rows, count);
    int[] starts = buffer.starts();
    int[] ends = buffer.ends();
    byte[] nulls = buffer.nulls();
    long[] words = new long[count];
    for (int i = 0; i < count; i++) {
      words[i] = nulls[i] != 0 ? 0 : copy(buffer.data(), starts[i], ends[i] - starts[i]);
    }
    places.append(words, buffer);
    if (buffer.data().length > PAGE_BYTES
        && buffer.data().length > (long) count * LONG_VALUE_BYTES) {
      buffer = new BytesVector();
    }
  }

  private long copy(byte[] from, int start, int length) {
    longest = Math.max(longest, length);
    if (length >= WHOLE) {
      return (long) addPage(Arrays.copyOfRange(from, start, start + length)) << Integer.SIZE
          | WHOLE;
    }
    if (length >= pages[open].length - filled) {
      open =
          addPage(
              new byte
                  [(int) Math.min(PAGE_BYTES, Math.max(length + 1, FIRST_PAGE_BYTES + pageBytes))]);
      filled = 0;
    }
    System.arraycopy(from, start, pages[open], filled, length);
    long word = (long) open << Integer.SIZE | (long) filled << PAGE_BITS | length;
    filled += length;
    return word;
  }

  private int addPage(byte[] page) {
    if (pageCount == pages.length) {
      pages = Arrays.copyOf(pages, 2 * pageCount);
    }
    pages[pageCount] = page;
    pageBytes += page.length;
    return pageCount++;
  }

  @Override
  public int size() {
    return places.size();
  }

  @Override
  public long bytes(long rows) {
    return places.bytes(rows) + pageBytes + buffer.data().length;
  }

  @Override
  public @Nullable Object get(int row) {
    long word = places.get(row);
    return places.isNull(row)
        ? null
        : type.box(page(word), offset(word), offset(word) + length(word));
  }

  @Override
  public void readBytes(int[] rows, int count, BytesVector into) {
    long[] words = new long[count];
    places.read(rows, count, words, into);
    for (int i = 0; i < count; i++) {
      into.set(i, page(words[i]), offset(words[i]), length(words[i]));
    }
  }

  @Override
  public void readNulls(int[] rows, int count, byte[] into) {
    places.readNulls(rows, count, into);
  }

  @Override
  public long maxBytes() {
    return longest;
  }

  @Override
  public long bytes(int[] rows, int count) {
    long bytes = 0;
    for (int i = 0; i < count; i++) {
      bytes += length(places.get(rows[i]));
    }
    return bytes;
  }

  @Override
  public ValueType type() {
    return type;
  }

  private byte[] page(long word) {
    return pages[(int) (word >>> Integer.SIZE)];
  }

  private static int offset(long word) {
    return (int) word >>> PAGE_BITS;
  }

  private int length(long word) {
    int length = (int) word & WHOLE;
    return length == WHOLE ? page(word).length : length;
  }
}
