package dev.sieve.data;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.util.Map;

/**
 * Generated tables, by name.
 *
 * @param id names the data set's folder in a {@link DataCache}, so it must change with the data
 */
public record Dataset(String id, Map<String, GeneratedTable> tables) {
  /** Generates every table. */
  public Map<String, HeapTable> onHeap() {
    return ImmutableMap.copyOf(Maps.transformValues(tables, GeneratedTable::onHeap));
  }
}
