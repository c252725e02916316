package dev.sieve.runtime.hash;

import com.google.common.math.IntMath;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.memory.Claim;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.Context;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The positions of some rows, sorted by the partition of their key. They are sorted a chunk at a
 * time, so that the work stays in the cache and threads share nothing. Rows without a key are left
 * out.
 */
final class RowPartitions implements Resource {
  private static final int CHUNK_ROWS = 1 << 15;

  private final KeyRows rows;
  private final KeyLayout layout;
  private final PartitionedTable table;
  private final Context context;
  private final MemoryBudget.Reservation memory;
  private final Chunk[] chunks;

  /**
   * For each row, how far before it the first row with its key is. It starts as zeros, which suits
   * most rows.
   */
  private final int[] distances;

  /**
   * Consecutive rows, sorted. Those of partition {@code p} run from {@code starts[p]} to {@code
   * starts[p + 1]}.
   *
   * @param words the key of each, if keys are words
   */
  @SuppressWarnings("ArrayRecordComponent") // Chunks are never compared.
  record Chunk(int[] starts, int[] positions, long[] words) {}

  RowPartitions(
      KeyRows rows,
      KeyLayout layout,
      PartitionedTable table,
      Context context,
      MemoryBudget.Reservation memory) {
    this.rows = rows;
    this.layout = layout;
    this.table = table;
    this.context = context;
    this.memory = memory;
    this.chunks = new Chunk[IntMath.divide(rows.size(), CHUNK_ROWS, RoundingMode.CEILING)];
    this.distances = new int[rows.size()];
  }

  /** Sorts the rows, unless the memory is refused. */
  boolean fill(Claim claim) {
    long perRow = (long) Integer.BYTES + (layout.isWord() ? Long.BYTES : 0);
    if (!claim.resize(
        memory, perRow * rows.size() + (long) Integer.BYTES * chunks.length * table.partitions())) {
      return false;
    }
    AtomicInteger next = new AtomicInteger();
    context
        .execution()
        .scheduler()
        .forEach(
            context.settings().threads(),
            thread -> {
              Sorter sorter = new Sorter();
              for (int c; (c = next.getAndIncrement()) < chunks.length; ) {
                chunks[c] =
                    sorter.sort(c * CHUNK_ROWS, (int) Math.min(rows.size(), (c + 1L) * CHUNK_ROWS));
              }
            });
    return true;
  }

  Chunk[] chunks() {
    return chunks;
  }

  KeyRows source() {
    return rows;
  }

  KeyLayout layout() {
    return layout;
  }

  Context context() {
    return context;
  }

  int size(int partition) {
    return Arrays.stream(chunks)
        .mapToInt(chunk -> chunk.starts[partition + 1] - chunk.starts[partition])
        .sum();
  }

  int liveRows() {
    return Arrays.stream(chunks).mapToInt(chunk -> chunk.positions.length).sum();
  }

  /** Notes that a row has the id of an earlier one. */
  void setId(int position, int id) {
    distances[position] = position - id;
  }

  /** The id of each row, once all partitions are built. It can be asked for once. */
  int[] ids() {
    Arrays.setAll(distances, position -> position - distances[position]);
    return distances;
  }

  @Override
  public void close() {
    memory.close();
  }

  /** One thread's counting sort. */
  private final class Sorter {
    private final KeyLayout.Reader reader = layout.newReader(true, true);
    private final int[] partitions = new int[Math.min(CHUNK_ROWS, rows.size())];
    private final int[] positions = new int[partitions.length];
    private final long[] words = new long[layout.isWord() ? partitions.length : 0];
    private int size;

    Chunk sort(int start, int end) {
      size = 0;
      rows.forEach(start, end, context.execution(), this::take);
      int[] starts = new int[table.partitions() + 1];
      for (int j = 0; j < size; j++) {
        starts[partitions[j] + 1]++;
      }
      for (int p = 1; p < starts.length; p++) {
        starts[p] += starts[p - 1];
      }
      int[] next = starts.clone();
      int[] sorted = new int[size];
      long[] sortedWords = new long[words.length == 0 ? 0 : size];
      for (int j = 0; j < size; j++) {
        int place = next[partitions[j]]++;
        sorted[place] = positions[j];
        if (words.length > 0) {
          sortedWords[place] = words[j];
        }
      }
      return new Chunk(starts, sorted, sortedWords);
    }

    private boolean take(int from, int[] some, int count) {
      KeyBatch batch = reader.read(rows.columns(), some, count);
      table.assign(batch);
      int[] live = batch.live;
      int liveCount = batch.liveCount;
      System.arraycopy(batch.candidates, 0, partitions, size, liveCount);
      for (int j = 0; j < liveCount; j++) {
        positions[size + j] = from + live[j];
      }
      for (int j = 0, n = words.length == 0 ? 0 : liveCount; j < n; j++) {
        words[size + j] = batch.longs().values()[live[j]];
      }
      size += liveCount;
      if (liveCount < count) {
        for (int i = 0, j = 0; i < count; i++) {
          if (j < liveCount && live[j] == i) {
            j++;
          } else {
            setId(from + i, KeyTable.ABSENT);
          }
        }
      }
      return true;
    }
  }
}
