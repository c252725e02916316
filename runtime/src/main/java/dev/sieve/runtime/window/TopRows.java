package dev.sieve.runtime.window;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.sort.SortKey;
import dev.sieve.runtime.sort.SortWords;
import dev.sieve.runtime.vector.Batch;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Drops rows whose rank must exceed a limit, before they are kept or sorted. For each partition it
 * knows the least words of the first sort key so far. A row whose word is above as many as the
 * limit comes after all of those. A partition for which there is no room keeps all its rows.
 */
final class TopRows implements Resource {
  /** DENSE_RANK looks through a partition's words for each new one. */
  private static final int MAX_DENSE_LIMIT = 64;

  private static final int HEAP_OVERHEAD = 32;

  private final int limit;
  private final boolean distinct;
  private final @Nullable SortKey key;
  private final @Nullable SortWords reader;
  private final PartitionIds partitions;
  private final MemoryBudget.Reservation memory;

  /** For each partition, the greatest word that may still be wanted. */
  private long[] worst = new long[0];

  /** With a limit above 1, each partition's least words as a heap with the greatest on top. */
  private long[][] heaps = new long[0][];

  private int[] sizes = new int[0];
  private long heapBytes;
  private boolean full;
  private int[] positions = new int[0];

  /** Without an order, a row's word is its place in the input. */
  private long[] arrivals = new long[0];

  private long arrived;

  private TopRows(WindowOperator window, int limit, boolean distinct, Context context) {
    this.limit = limit;
    this.distinct = distinct;
    this.key = window.orderKeys().isEmpty() ? null : window.orderKeys().get(0);
    this.reader = key == null ? null : new SortWords(key);
    this.partitions = new PartitionIds(window.partitionKeys(), context);
    this.memory = context.execution().memory().reserve();
  }

  /** Returns null if a limit on this function tells nothing that is worth using. */
  static @Nullable TopRows of(WindowOperator window, Ranking rank, long limit, Context context) {
    boolean dense = rank.kind() == Ranking.Kind.DENSE_RANK;
    boolean ordered = !window.orderKeys().isEmpty() || rank.kind() == Ranking.Kind.ROW_NUMBER;
    return ordered && limit <= (dense ? MAX_DENSE_LIMIT : 1 << 24)
        ? new TopRows(window, (int) Math.max(1, limit), dense, context)
        : null;
  }

  /** Takes note of new rows, and returns those that may be wanted. */
  @Nullable Batch admit(Batch batch) {
    int[] ids = partitions.add(batch);
    grow(partitions.size());
    long[] words = words(batch);
    long[] bounds = worst;
    for (int i = 0, size = batch.size(); i < size; i++) {
      int id = ids[i];
      if (id >= 0 && id < bounds.length && words[i] < bounds[id]) {
        bounds[id] = limit == 1 ? words[i] : offer(id, words[i]);
      }
    }
    full |= !memory.tryResize(bytes(bounds.length));
    return select(batch, ids, words);
  }

  /** Of rows that were admitted, those that may still be wanted. */
  @Nullable Batch review(Batch batch) {
    return key == null ? batch : select(batch, partitions.find(batch), words(batch));
  }

  @Override
  public void close() {
    partitions.close();
    memory.close();
  }

  private long[] words(Batch batch) {
    if (key != null && reader != null) {
      return reader.read(batch.column(key.column()), batch.rows(), batch.size());
    } else if (arrivals.length < batch.size()) {
      arrivals = new long[batch.size()];
    }
    for (int i = 0; i < batch.size(); i++) {
      arrivals[i] = arrived++;
    }
    return arrivals;
  }

  private @Nullable Batch select(Batch batch, int[] ids, long[] words) {
    if (positions.length < batch.size()) {
      positions = new int[batch.size()];
    }
    long[] bounds = worst;
    int count = 0;
    for (int i = 0, size = batch.size(); i < size; i++) {
      int id = ids[i];
      positions[count] = i;
      count += id < 0 || id >= bounds.length || words[i] <= bounds[id] ? 1 : 0;
    }
    return batch.keep(positions, count);
  }

  private void grow(int count) {
    int known = worst.length;
    if (count > known && !full && memory.tryResize(bytes(2L * count))) {
      worst = Arrays.copyOf(worst, Math.max(count, 2 * known));
      Arrays.fill(worst, known, worst.length, Long.MAX_VALUE);
      heaps = Arrays.copyOf(heaps, limit == 1 ? 0 : worst.length);
      sizes = Arrays.copyOf(sizes, heaps.length);
    }
  }

  private long bytes(long count) {
    return count * (limit == 1 ? Long.BYTES : 2 * Long.BYTES) + heapBytes;
  }

  /** Adds a word that is below a partition's worst, and returns the new worst. */
  private long offer(int id, long word) {
    int size = sizes[id];
    long[] heap = heaps[id];
    for (int at = 0; distinct && at < size; at++) {
      if (heap[at] == word) {
        return worst[id];
      }
    }
    if (size == limit) {
      return replaceTop(heap, word);
    } else if (size == 0 || size == heap.length) {
      if (full) {
        return Long.MAX_VALUE;
      }
      int capacity = Math.min(limit, Math.max(4, 2 * size));
      heap = size == 0 ? new long[capacity] : Arrays.copyOf(heap, capacity);
      heaps[id] = heap;
      heapBytes += (long) Long.BYTES * (capacity - size) + (size == 0 ? HEAP_OVERHEAD : 0);
    }
    int at = sizes[id]++;
    for (; at > 0 && heap[(at - 1) / 2] < word; at = (at - 1) / 2) {
      heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = word;
    return size + 1 == limit ? heap[0] : Long.MAX_VALUE;
  }

  private static long replaceTop(long[] heap, long word) {
    int at = 0;
    for (int child = 1; child < heap.length; child = 2 * at + 1) {
      child += child + 1 < heap.length && heap[child + 1] > heap[child] ? 1 : 0;
      if (heap[child] <= word) {
        break;
      }
      heap[at] = heap[child];
      at = child;
    }
    heap[at] = word;
    return heap[0];
  }
}
