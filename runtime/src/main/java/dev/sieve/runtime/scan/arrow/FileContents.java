package dev.sieve.runtime.scan.arrow;

import dev.sieve.runtime.scan.arrow.column.MappingGuard;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.Schema;

/** One version of a file: its schema, and where its record batches lie in the mapping. */
record FileContents(Schema schema, List<Entry> batches, long rows, MappingGuard guard) {
  /**
   * A record batch.
   *
   * @param dictionaries by id, the first array and the deltas of each dictionary that it uses
   */
  record Entry(StoredBatch batch, Map<Long, List<StoredBatch>> dictionaries) {}
}
