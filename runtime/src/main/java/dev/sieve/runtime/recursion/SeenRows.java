package dev.sieve.runtime.recursion;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.hash.KeyTable;
import dev.sieve.runtime.memory.Claim;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.scalar.CanonicalValues;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.KeyType;
import dev.sieve.runtime.vector.ValueColumn;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The distinct rows of a recursion so far. Each round looks at all of them, so they never spill.
 */
final class SeenRows implements Resource {
  /** This little is granted under any limit, as a batch is to an operator that spills. */
  private static final long SLIGHT_BYTES = 64 << 10;

  private final List<Optional<KeyType>> types;
  private final KeyTable table;

  SeenRows(List<Optional<KeyType>> types, Context context) {
    this.types = types;
    this.table =
        KeyTable.forGroups(
            types.stream().map(type -> type.orElse(KeyType.Basic.OBJECT)).toList(), context);
  }

  /** Returns the rows that have not come before, or null if there are none. */
  @Nullable Batch addNew(Batch batch) {
    Column[] keys = new Column[types.size()];
    for (int c = 0; c < keys.length; c++) {
      keys[c] = types.get(c).isPresent() ? batch.column(c) : canonical(batch.column(c), batch);
    }
    int[] ids = new int[batch.size()];
    int next = table.size();
    table.add(
        keys,
        batch.rows(),
        batch.size(),
        ids,
        table.bytes() < SLIGHT_BYTES ? Claim.OVERDRAW : Claim.NEED);
    int count = 0;
    for (int i = 0; i < ids.length; i++) {
      if (ids[i] == next) {
        next++;
        ids[count++] = i;
      }
    }
    return batch.keep(ids, count);
  }

  @Override
  public void close() {
    table.close();
  }

  private static Column canonical(Column column, Batch batch) {
    @Nullable Object[] keys = new Object[batch.extent()];
    for (int i = 0; i < batch.size(); i++) {
      int row = batch.rows()[i];
      keys[row] = CanonicalValues.key(new @Nullable Object[] {column.get(row)});
    }
    return new ValueColumn(keys);
  }
}
