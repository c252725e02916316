package dev.sieve.runtime.aggregate.function;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.aggregate.state.GroupStates;
import dev.sieve.runtime.aggregate.state.OnDemandColumn;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.ValueType;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Strings without a collator, and binaries, which are compared without being decoded. A group keeps
 * its value in an array that later values reuse, so a column that only rises allocates little.
 */
final class KeptBytes extends KeptValue {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  /**
   * Bytes order strings as Java does, but for those that open U+E000 to U+FFFF or a malformed
   * string. All of those have these bits.
   */
  private static final int IRREGULAR = 0xE8;

  private static final long TOP_BITS = 0x8080_8080_8080_8080L;

  /** Set in a length if the array is also another state's, which then takes no more rows. */
  private static final long SHARED = 1L << Integer.SIZE;

  private final boolean text;
  private final int lengthWord;
  private final int slot;
  private final BytesVector vector = new BytesVector();

  /** Keeps the compiler from dropping the loads that only fill the cache. */
  @SuppressWarnings("UnusedVariable")
  private int fetched;

  KeptBytes(Argument argument, GroupStates states) {
    super(argument, states);
    this.text = argument.type() == ValueType.TEXT;
    this.lengthWord = states.newWords(1);
    this.slot = states.newObject();
  }

  /** A {@linkplain #ranks rank} of the bytes from {@code start} on, which slack must follow. */
  static long rank(byte[] data, int start, int end, boolean text, long flip) {
    int length = Math.min(end - start, Long.BYTES);
    long prefix = (long) WORDS.get(data, start) & ~(-1L >>> (4 * length) >>> (4 * length));
    return text && (prefix & prefix << 1 & prefix << 2 & prefix << 4 & TOP_BITS) != 0
        ? UNRANKED
        : prefix ^ Long.MIN_VALUE ^ flip;
  }

  @Override
  byte[] read(Batch batch, int[] rows, int count) {
    vector.read(batch.column(argument.column()), rows, count);
    return vector.nulls();
  }

  @Override
  void ranks(long[] into, int count, long flip) {
    byte[] data = vector.data();
    int[] starts = vector.starts();
    int[] ends = vector.ends();
    for (int i = 0; i < count; i++) {
      into[i] = rank(data, starts[i], ends[i], text, flip);
    }
  }

  @Override
  int compare(int position, int id) {
    int start = vector.starts()[position];
    return compare(vector.data(), start, vector.ends()[position] - start, id);
  }

  @Override
  int compare(GroupStates source, int from, int id) {
    return compare(bytesOf(source, from), 0, (int) source.word(lengthWord, from), id);
  }

  @Override
  void keep(int position, int id) {
    int start = vector.starts()[position];
    int length = vector.ends()[position] - start;
    byte[] own = states.word(lengthWord, id) < SHARED ? (byte[]) states.object(slot, id) : null;
    if (own == null || own.length < length + BytesVector.SLACK) {
      own = new byte[length + BytesVector.SLACK + (own == null ? 0 : length / 4)];
      states.setObject(slot, id, own);
    }
    System.arraycopy(vector.data(), start, own, 0, length);
    states.setWord(lengthWord, id, length);
  }

  @Override
  void keepAll(int[] ids, int count) {
    // With nothing else in this loop, many of the arrays are on their way to the cache at once.
    int touched = 0;
    for (int i = 0; i < count; i++) {
      touched += states.object(slot, ids[i]) instanceof byte[] own ? own[own.length - 1] : 0;
    }
    fetched = touched;
    super.keepAll(ids, count);
  }

  @Override
  void copy(GroupStates source, int from, int id) {
    states.setObject(slot, id, source.object(slot, from));
    states.setWord(lengthWord, id, source.word(lengthWord, from) | SHARED);
  }

  @Override
  Column result(Batch groups, byte @Nullable [] nulls) {
    long[] lengths = GroupStates.wordsIn(groups, lengthWord);
    Column kept = states.objectsIn(groups, slot);
    return new OnDemandColumn(
        kept,
        row ->
            kept.get(row) instanceof byte[] bytes
                ? argument.type().box(bytes, 0, (int) lengths[row])
                : null);
  }

  private byte[] bytesOf(GroupStates holder, int id) {
    return (byte[]) requireNonNull(holder.object(slot, id));
  }

  private int compare(byte[] data, int start, int length, int id) {
    byte[] own = bytesOf(states, id);
    int ownLength = (int) states.word(lengthWord, id);
    int common = Math.min(length, ownLength);
    int at = 0;
    long difference = (long) WORDS.get(data, start) ^ (long) WORDS.get(own, 0);
    while (difference == 0 && at + Long.BYTES < common) {
      at += Long.BYTES;
      difference = (long) WORDS.get(data, start + at) ^ (long) WORDS.get(own, at);
    }
    at += Long.numberOfLeadingZeros(difference) >>> 3;
    if (at >= common) {
      return length - ownLength;
    }
    int a = data[start + at] & 0xFF;
    int b = own[at] & 0xFF;
    return text && Math.max(Math.max(a, b), own[0] & 0xFF) >= IRREGULAR
        ? BytesVector.decode(data, start, start + length)
            .compareTo(BytesVector.decode(own, 0, ownLength))
        : a - b;
  }
}
