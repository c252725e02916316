package dev.sieve.runtime.hash;

import dev.sieve.runtime.hash.key.KeyColumn;
import dev.sieve.runtime.hash.key.KeyHash;
import dev.sieve.runtime.memory.Claim;
import dev.sieve.runtime.memory.MemoryBudget;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A partitioned table on keys of any type, with a {@link GeneralTable} for each partition. */
final class PartitionedGeneralTable extends PartitionedTable {
  /**
   * A batch is looked up partition by partition, so there are few enough for each to get a good
   * share of it.
   */
  private static final int MAX_PARTITIONS = 16;

  private static final int PARTITION_ROWS = 1 << 17;

  private final GeneralTable[] tables;

  /** For each partition, the position of the first row of each of its keys. */
  private final int[][] firstRows;

  /** Hashes keys as a partition does, unless that has been hardened. */
  private KeyColumn @Nullable [] hashers;

  PartitionedGeneralTable(int rows) {
    super(Math.min(MAX_PARTITIONS, 2 * (1 + rows / PARTITION_ROWS / 2)));
    this.tables = new GeneralTable[partitions()];
    this.firstRows = new int[partitions()][];
  }

  @Override
  public String strategy() {
    return "GENERAL";
  }

  /**
   * Leaves each key's hash in the batch. The partition comes from the low half, which a {@link
   * GeneralTable} does not use.
   */
  @Override
  void assign(KeyBatch batch) {
    GeneralTable.combine(hash, hashers(batch), batch);
    for (int j = 0, n = batch.liveCount; j < n; j++) {
      batch.candidates[j] =
          (int)
              (((KeyHash.finish(batch.hashes[batch.live[j]]) & 0xFFFF_FFFFL) * partitions())
                  >>> 32);
    }
  }

  @Override
  boolean build(int partition, RowPartitions rows, Claim claim, MemoryBudget.Reservation memory) {
    int size = rows.size(partition);
    MemoryBudget budget = rows.context().execution().memory();
    KeyLayout.Reader reader = rows.layout().newReader(true, true);
    try (MemoryBudget.Reservation growing = memory.part()) {
      if (!claim.resize(memory, (long) Integer.BYTES * size)) {
        return false;
      }
      GeneralTable table =
          new GeneralTable(
              hash,
              new TableDemand(true, size, Long.MAX_VALUE),
              reader.batch.keys,
              budget,
              growing);
      int[] first = new int[size];
      int[] some = new int[rows.source().longestRun()];
      int[] ids = new int[some.length];
      for (RowPartitions.Chunk chunk : rows.chunks()) {
        for (int from = chunk.starts()[partition], end = chunk.starts()[partition + 1];
            from < end;
            from += some.length) {
          int count = Math.min(some.length, end - from);
          for (int i = 0; i < count; i++) {
            some[i] = rows.source().row(chunk.positions()[from + i]);
          }
          int known = table.size();
          if (!table.insert(reader.read(rows.source().columns(), some, count), ids, claim)) {
            return false;
          }
          for (int i = 0; i < count; i++) {
            if (ids[i] == known) {
              first[known++] = chunk.positions()[from + i];
            } else {
              rows.setId(chunk.positions()[from + i], first[ids[i]]);
            }
          }
        }
      }
      table.finish();
      tables[partition] = table;
      firstRows[partition] = first;
      countKeys(table.size());
      long bytes = memory.bytes() + growing.bytes();
      growing.overdraw(0);
      memory.overdraw(bytes);
      return true;
    }
  }

  @Override
  public void find(KeyBatch batch, int[] ids) {
    assign(batch);
    int[] live = batch.live;
    int count = batch.liveCount;
    int[] sizes = new int[partitions()];
    int[][] positions = batch.partitionScratch(partitions());
    for (int j = 0; j < count; j++) {
      int partition = batch.candidates[j];
      positions[partition][sizes[partition]++] = live[j];
    }
    for (int p = 0; p < sizes.length; p++) {
      if (sizes[p] > 0) {
        batch.live = positions[p];
        batch.liveCount = sizes[p];
        tables[p].findCombined(batch, ids);
        for (int j = 0; j < sizes[p]; j++) {
          int id = ids[positions[p][j]];
          ids[positions[p][j]] = id < 0 ? ABSENT : firstRows[p][id];
        }
      }
    }
    batch.live = live;
    batch.liveCount = count;
  }

  private synchronized KeyColumn[] hashers(KeyBatch batch) {
    if (hashers == null) {
      hashers = Arrays.stream(batch.keys).map(KeyColumn::of).toArray(KeyColumn[]::new);
    }
    return hashers;
  }
}
