package dev.sieve.runtime.join.probe;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.hash.KeyLookup;
import dev.sieve.runtime.hash.KeyRows;
import dev.sieve.runtime.hash.KeyTable;
import dev.sieve.runtime.memory.Claim;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.set.KeyBitmap;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Gather;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.Positions;
import dev.sieve.runtime.vector.Truth;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The build of a semi, anti or mark join that only asks whether its right input has a key. It keeps
 * each key once and no rows, so neither its memory nor a probe's time grows with the fan-out.
 */
public final class KeyBuild implements Resource {
  private final KeyTable table;
  private final List<JoinKey> keys;
  private final JoinType type;
  private final int[] columns;
  private final boolean nullAware;
  private final int batchSize;
  private int[] ids = new int[0];
  private byte[] nulls = new byte[0];
  private int width;
  private long rows;
  private boolean hasNull;

  /** Creates a build whose keys are not null-aware, or are a single one that is. */
  public KeyBuild(List<JoinKey> keys, JoinType type, int expectedRows, Context context) {
    this.table =
        KeyTable.forMembers(
            keys.stream()
                .map(key -> new KeyTable.Key(key.type(), key.nulls() != NullMode.STRICT))
                .toList(),
            expectedRows,
            context);
    this.keys = keys;
    this.type = type;
    this.columns = JoinKey.columns(keys, false);
    this.nullAware = !keys.isEmpty() && keys.get(0).isNullAware();
    this.batchSize = context.settings().batchSize();
  }

  /** Adds the keys of some rows, or none if the memory is refused. */
  public boolean add(Batch batch, Claim claim) {
    int size = batch.size();
    if (ids.length < size) {
      ids = new int[size];
      nulls = new byte[size];
    }
    if (!table.add(JoinKey.pick(batch.columns(), columns), batch.rows(), size, ids, claim)) {
      return false;
    }
    if (nullAware && !hasNull) {
      batch.column(columns[0]).readNulls(batch.rows(), size, nulls);
      hasNull = Positions.of(nulls, size, 1, ids) > 0;
    }
    width = batch.columns().length;
    rows += size;
    return true;
  }

  public long rows() {
    return rows;
  }

  public KeyTable table() {
    return table;
  }

  /** Whether the only key is null-aware, and has been NULL. */
  public boolean hasNull() {
    return hasNull;
  }

  /** Whether more rows could not change the join's result. */
  public boolean isComplete() {
    return (keys.isEmpty() && rows > 0) || (hasNull && type != JoinType.MARK);
  }

  /** The keys so far, each once. */
  public KeyRows keyRows() {
    return new KeyRows(table.keys(), null, table.size());
  }

  /** Rows that mean to the join what those so far do: one for each key. They outlive the build. */
  public BatchStream replay() {
    KeyRows distinct = keyRows();
    return new BatchStream() {
      private int from;

      @Override
      public @Nullable Batch next() {
        int count = Math.min(batchSize, distinct.size() - from);
        if (count == 0) {
          return null;
        }
        Gather slice = Gather.range(from, count);
        Column[] row = Column.nulls(width);
        for (int k = 0; k < columns.length; k++) {
          row[columns[k]] = slice.apply(distinct.columns()[k]);
        }
        from += count;
        return new Batch(row, count);
      }
    };
  }

  /** Whether the join's result is empty, whatever the left rows are. */
  public boolean rejectsEveryRow() {
    return type == JoinType.SEMI ? table.size() == 0 : type == JoinType.ANTI && isComplete();
  }

  /**
   * Tells, for one stream, the truth of each left row's key being in the build.
   *
   * @param bitmap gives an exact bitmap of the only key, while there is one
   */
  Condition.Evaluator membership(Supplier<@Nullable KeyBitmap> bitmap, NodeStats stats) {
    return table.size() == 0
        ? (batch, truth) -> Arrays.fill(truth, 0, batch.size(), Truth.FALSE)
        : new Probe(bitmap, stats);
  }

  @Override
  public void close() {
    table.close();
  }

  private final class Probe implements Condition.Evaluator {
    private final KeyLookup lookup = table.finish().newLookup();
    private final int[] probeColumns = JoinKey.columns(keys, true);
    private final boolean takesBitmap =
        keys.size() == 1 && keys.get(0).nulls() != NullMode.NULL_SAFE;
    private final Supplier<@Nullable KeyBitmap> bitmap;
    private final NodeStats stats;
    private final LongVector words = new LongVector();
    private int[] found = new int[0];
    private byte[] isNull = new byte[0];

    Probe(Supplier<@Nullable KeyBitmap> bitmap, NodeStats stats) {
      this.bitmap = bitmap;
      this.stats = stats;
    }

    @Override
    public void evaluate(Batch batch, byte[] truth) {
      KeyBitmap bits = takesBitmap ? bitmap.get() : null;
      if (bits == null) {
        lookUp(batch, truth);
      } else if (batch.size() == 1 && !stats.enabled()) {
        Object key = batch.column(probeColumns[0]).get(batch.rows()[0]);
        boolean found = key != null && bits.contains(LongVector.toLong(key));
        truth[0] = nullAware ? Truth.ofMembership(found, key == null, hasNull) : Truth.of(found);
      } else {
        test(bits, batch, truth);
      }
    }

    private void test(KeyBitmap bits, Batch batch, byte[] truth) {
      int size = batch.size();
      words.read(batch, probeColumns[0]);
      bits.test(words.values(), size, truth);
      byte[] flags = words.nulls();
      for (int i = 0, n = words.hasNulls() ? size : 0; i < n; i++) {
        truth[i] = (byte) (truth[i] & ~flags[i]);
      }
      HitRate.count(stats, truth, size);
      if (nullAware) {
        Truth.ofMembership(truth, words, hasNull);
      }
    }

    private void lookUp(Batch batch, byte[] truth) {
      int size = batch.size();
      if (found.length < size) {
        found = new int[size];
        isNull = new byte[size];
      }
      lookup.find(JoinKey.pick(batch.columns(), probeColumns), batch.rows(), size, found);
      for (int i = 0; i < size; i++) {
        truth[i] = (byte) (~found[i] >>> 31);
      }
      HitRate.count(stats, truth, size);
      if (nullAware) {
        batch.column(probeColumns[0]).readNulls(batch.rows(), size, isNull);
        int miss = hasNull ? Truth.UNKNOWN : Truth.FALSE;
        for (int i = 0; i < size; i++) {
          int ofValue = truth[i] | (miss & (truth[i] - 1));
          truth[i] = (byte) ((ofValue & (isNull[i] - 1)) | (isNull[i] << 1));
        }
      }
    }
  }
}
