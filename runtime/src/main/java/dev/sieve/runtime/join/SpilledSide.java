package dev.sieve.runtime.join;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.join.probe.JoinKey;
import dev.sieve.runtime.join.probe.NullMode;
import dev.sieve.runtime.partition.PartitionWriter;
import dev.sieve.runtime.partition.SpilledPartitions;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.spill.SpillRun;
import dev.sieve.runtime.spill.SpilledColumns;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One input of a join on disk, split by the hash of some keys. Rows whose keys cannot be hashed are
 * set apart: those with a NULL that matches nothing, and those with a NULL that matches anything.
 */
final class SpilledSide implements Resource {
  private final SpilledPartitions partitions;
  private final List<SpillRun> apart;
  private final Resources files = new Resources();
  private final int[] strictColumns;
  private final int[] awareColumns;
  private final boolean keepsUnmatched;

  /** Whether one row with a NULL that matches anything is as good as all of them. */
  private final boolean oneWildcardServes;

  private byte[] nulls = new byte[0];
  private byte[] kinds = new byte[0];
  private int[] positions = new int[0];

  SpilledSide(
      HashJoinOperator join,
      boolean left,
      List<JoinKey> by,
      int partitions,
      int level,
      Execution execution) {
    SpilledColumns columns = join.input(left).used();
    NodeStats stats = execution.stats(join.nodeId());
    this.partitions =
        new SpilledPartitions(
            columns,
            partitions,
            SpilledPartitions.byHash(
                by.stream().map(JoinKey::type).toList(),
                JoinKey.columns(by, left),
                partitions,
                level),
            execution,
            stats);
    this.apart = execution.spill(2, columns, stats);
    files.add(this.partitions);
    apart.forEach(files::add);
    this.strictColumns =
        JoinKey.columns(
            join.keys().stream().filter(key -> key.nulls() == NullMode.STRICT).toList(), left);
    this.awareColumns = JoinKey.columns(by.stream().filter(JoinKey::isNullAware).toList(), left);
    this.keepsUnmatched = join.type().keepsUnmatched(left);
    this.oneWildcardServes = !left && join.needsOnlyKeys();
  }

  void write(BatchStream rows, Execution execution) {
    try (PartitionWriter writer = partitions.newWriter()) {
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        execution.checkStop();
        Batch rest = setApart(batch, strictColumns, keepsUnmatched ? unmatchable() : null);
        boolean enough = oneWildcardServes && wildcards().rows() > 0;
        rest = rest == null ? null : setApart(rest, awareColumns, enough ? null : wildcards());
        if (rest != null) {
          writer.add(rest);
        }
      }
      writer.flush();
    }
    wildcards().flush();
    unmatchable().flush();
  }

  List<SpillRun> partitions() {
    return partitions.runs();
  }

  /** The rows with a NULL that matches anything. */
  SpillRun wildcards() {
    return apart.get(0);
  }

  /** The rows with a NULL that matches nothing, if the join outputs them. */
  SpillRun unmatchable() {
    return apart.get(1);
  }

  long rows() {
    return Stream.concat(partitions().stream(), apart.stream()).mapToLong(SpillRun::rows).sum();
  }

  @Override
  public void close() {
    files.close();
  }

  /**
   * Moves the rows with a NULL in one of some columns to a run, or drops them. Returns the rest.
   */
  private @Nullable Batch setApart(Batch batch, int[] keys, @Nullable SpillRun run) {
    int size = batch.size();
    if (keys.length == 0) {
      return batch;
    }
    if (kinds.length < size) {
      nulls = new byte[size];
      kinds = new byte[size];
      positions = new int[size];
    }
    batch.column(keys[0]).readNulls(batch.rows(), size, kinds);
    for (int k = 1; k < keys.length; k++) {
      batch.column(keys[k]).readNulls(batch.rows(), size, nulls);
      for (int i = 0; i < size; i++) {
        kinds[i] = (byte) (kinds[i] | nulls[i]);
      }
    }
    Batch moved = batch.where(kinds, (byte) 1, positions);
    if (moved != null && run != null) {
      run.add(moved);
    }
    return moved == null ? batch : batch.where(kinds, (byte) 0, positions);
  }
}
