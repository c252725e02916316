package dev.sieve.runtime.hash;

import dev.sieve.runtime.hash.key.KeyHash;
import dev.sieve.runtime.memory.Claim;
import dev.sieve.runtime.memory.MemoryBudget;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A table of the keys of some rows, split by hash into partitions that threads build at the same
 * time. A key's id is the position of the first row that has it.
 */
abstract sealed class PartitionedTable implements IdTable
    permits PartitionedWordTable, PartitionedGeneralTable {
  final KeyHash hash = KeyHash.random();
  private final int partitions;
  private final AtomicInteger size = new AtomicInteger();

  PartitionedTable(int partitions) {
    this.partitions = partitions;
  }

  final int partitions() {
    return partitions;
  }

  /**
   * Writes the partition of each live key to the batch's candidates. Several threads may call it at
   * once.
   */
  abstract void assign(KeyBatch batch);

  /**
   * Builds one partition, and tells the rows that repeat a key. Returns false if the memory is
   * refused.
   */
  abstract boolean build(
      int partition, RowPartitions rows, Claim claim, MemoryBudget.Reservation memory);

  final void countKeys(int keys) {
    size.addAndGet(keys);
  }

  @Override
  public final int size() {
    return size.get();
  }
}
