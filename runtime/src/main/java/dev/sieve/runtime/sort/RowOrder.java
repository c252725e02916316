package dev.sieve.runtime.sort;

import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one sort: it orders the numbers of rows that are in memory, and moves no value. Each key in
 * turn divides the rows that are still tied, by radix on its normalised words. Rows with equal keys
 * keep their order, and a key that is in order already costs one pass.
 *
 * <p>The caller reserves the memory: {@link #BYTES_PER_ROW}, and for a key of strings a slice of
 * each.
 */
public final class RowOrder {
  /** What a row takes while numbers are sorted. */
  public static final int BYTES_PER_ROW = Arrangement.BYTES_PER_ROW + 1;

  private final Arrangement order;

  /** Starts with the rows from 0 up to {@code size}, all tied. */
  public RowOrder(int size, Execution execution) {
    this(identity(size), 0, size, execution);
  }

  /**
   * Starts with some rows, all tied, and sorts that array. Only the positions from {@code
   * firstWanted} up to {@code endWanted} get their rows for certain. The other rows are on the
   * right side of them.
   */
  public RowOrder(int[] rows, int firstWanted, int endWanted, Execution execution) {
    this.order = new Arrangement(rows, firstWanted, endWanted, execution);
  }

  /** Sorts the rows from 0 up to {@code size}. */
  public static RowOrder sort(Column[] columns, int size, List<SortKey> keys, Execution execution) {
    return new RowOrder(size, execution).by(columns, keys);
  }

  /** Orders the rows that are tied so far. */
  public RowOrder by(Column[] columns, List<SortKey> keys) {
    for (SortKey key : keys) {
      by(columns[key.column()], key);
    }
    return this;
  }

  /** The same for one key, whose values are in this column. */
  public RowOrder by(Column column, SortKey key) {
    Column.Encoding encoding = key.order().isNumeric() ? null : column.encoding();
    if (encoding != null && encoding.size() < order.size) {
      return by(
          new EntryRanks(encoding, key, order.execution),
          new SortKey(
              0, new ValueOrder(ValueOrder.Kind.INTEGER, null), 0, false, key.nullsFirst()));
    }
    // A host's objects are compared on one thread.
    boolean shared = key.order().isNumeric() || key.order().isBytes();
    order.forEachSpan(
        0, order.size, shared, (from, to) -> new KeyPass(order, column, key, from, to).run());
    return this;
  }

  /** The row at each position. */
  public int[] rows() {
    return order.rows;
  }

  /** The positions whose row differs from the one before it in the keys so far, and the size. */
  public BitSet starts() {
    long[] bits = new long[order.size / Long.SIZE + 1];
    byte[] flags = order.starts;
    for (int at = 0; at < flags.length; at++) {
      bits[at >>> 6] |= (long) flags[at] << at;
    }
    return BitSet.valueOf(bits);
  }

  static int[] identity(int size) {
    int[] rows = new int[size];
    for (int row = 0; row < size; row++) {
      rows[row] = row;
    }
    return rows;
  }

  /** For each row of a dictionary-encoded column, the rank of its entry. */
  private static final class EntryRanks extends Column {
    private final Column indices;

    /** Negative for an entry that is NULL. */
    private final int[] ranks;

    EntryRanks(Encoding encoding, SortKey key, Execution execution) {
      this.indices = encoding.indices();
      this.ranks = new int[encoding.size()];
      Arrangement entries = new RowOrder(ranks.length, execution).by(encoding.entries(), key).order;
      byte[] isNull = new byte[1];
      for (int at = 0, rank = 0; at < ranks.length; at++) {
        rank += entries.starts[at];
        encoding.entries().readNulls(new int[] {entries.rows[at]}, 1, isNull);
        ranks[entries.rows[at]] = isNull[0] != 0 ? -1 : rank;
      }
    }

    @Override
    public @Nullable Object get(int row) {
      int rank = indices.get(row) instanceof Number index ? ranks[index.intValue()] : -1;
      return rank < 0 ? null : rank;
    }

    @Override
    public void readLongs(int[] rows, int count, LongVector into) {
      indices.readLongs(rows, count, into);
      long[] values = into.values();
      byte[] nulls = into.nulls();
      for (int i = 0; i < count; i++) {
        values[i] = nulls[i] != 0 ? -1 : ranks[(int) values[i]];
        if (values[i] < 0) {
          into.setNull(i);
        }
      }
    }

    @Override
    public ValueType type() {
      return ValueType.INT;
    }
  }
}
