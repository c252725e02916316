package dev.sieve.runtime.expr;

import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.Gather;
import dev.sieve.runtime.vector.LongColumn;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Computed values that are entries of a computed dictionary. */
public final class EncodedColumn extends Column {
  private final Column entries;
  private final int size;
  private final int[] indices;
  private final Column gathered;

  /** Row {@code r} is entry {@code indices[r]} of the first {@code size}. An entry may be NULL. */
  public EncodedColumn(Column entries, int size, int[] indices) {
    this.entries = entries;
    this.size = size;
    this.indices = indices;
    this.gathered = new Gather(indices, indices.length, false).apply(entries);
  }

  /** The column in which row {@code places.rows()[i]} is row {@code rows[i]} of this one. */
  EncodedColumn moved(int[] rows, Batch places) {
    int[] moved = new int[places.extent()];
    for (int i = 0; i < places.size(); i++) {
      moved[places.rows()[i]] = indices[rows[i]];
    }
    return new EncodedColumn(entries, size, moved);
  }

  @Override
  public @Nullable Object get(int row) {
    return entries.get(indices[row]);
  }

  @Override
  public void readLongs(int[] rows, int count, LongVector into) {
    gathered.readLongs(rows, count, into);
  }

  @Override
  public void readDoubles(int[] rows, int count, LongVector into) {
    gathered.readDoubles(rows, count, into);
  }

  @Override
  public void readDecimals(int[] rows, int count, DecimalVector into) {
    gathered.readDecimals(rows, count, into);
  }

  @Override
  public void readBytes(int[] rows, int count, BytesVector into) {
    gathered.readBytes(rows, count, into);
  }

  @Override
  public Encoding encoding() {
    long[] words = new long[indices.length];
    Arrays.setAll(words, row -> indices[row]);
    return new Encoding(entries, size, new LongColumn(ValueType.INT, words, null));
  }

  @Override
  public ValueType type() {
    return entries.type();
  }

  @Override
  public long maxBytes() {
    return entries.maxBytes();
  }

  @Override
  public long bytes(int[] rows, int count) {
    return gathered.bytes(rows, count);
  }
}
