package dev.sieve.runtime.window;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.aggregate.GroupKey;
import dev.sieve.runtime.hash.KeyTable;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import java.util.List;

/** Numbers the partitions of a window by hashing their keys, for as long as the table fits. */
final class PartitionIds implements Resource {
  private final List<GroupKey> keys;
  private final KeyTable table;
  private int[] ids = new int[0];
  private boolean complete = true;

  PartitionIds(List<GroupKey> keys, Context context) {
    this.keys = keys;
    this.table = KeyTable.forGroups(keys.stream().map(GroupKey::type).toList(), context);
  }

  /** The ids by position, until the next call. That of a key with no room is negative. */
  int[] add(Batch batch) {
    Column[] columns = keysOf(batch);
    if (keys.isEmpty()) {
      table.add(columns, batch.rows(), batch.size(), ids);
    } else {
      complete &= table.tryAdd(columns, batch.rows(), batch.size(), ids);
    }
    return ids;
  }

  /** The same for rows that have been added. */
  int[] find(Batch batch) {
    Column[] columns = keysOf(batch);
    table.find(columns, batch.rows(), batch.size(), ids);
    return ids;
  }

  int size() {
    return table.size();
  }

  /** Whether every row has got an id. */
  boolean isComplete() {
    return complete;
  }

  @Override
  public void close() {
    table.close();
  }

  private Column[] keysOf(Batch batch) {
    if (ids.length < batch.size()) {
      ids = new int[batch.size()];
    }
    Column[] columns = new Column[keys.size()];
    for (int k = 0; k < columns.length; k++) {
      columns[k] = batch.column(keys.get(k).column());
    }
    return columns;
  }
}
