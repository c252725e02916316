package dev.sieve.runtime.expr.list.membership;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.pipeline.Execution;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Finds whether a row value would equal an item but for NULLs, which makes the comparison UNKNOWN.
 *
 * <p>For each pattern of NULLs among the keys, it indexes the items by their other fields. A key
 * then takes one lookup for each pattern among the items. The indexes are optional memory of one
 * execution; without one, the items are scanned.
 */
final class PartialMatches {
  /** Five nullable fields have this many patterns. */
  private static final int MAX_INDEXES = 32;

  private record Index(Set<Tuple> items, Set<BitSet> patterns) {}

  private final Collection<Tuple> items;
  private final List<Tuple> itemsWithNulls;
  private final Execution execution;
  private final Map<BitSet, Index> indexes = new ConcurrentHashMap<>();
  private final Set<BitSet> tried = ConcurrentHashMap.newKeySet();

  PartialMatches(Collection<Tuple> items, List<Tuple> itemsWithNulls, Execution execution) {
    this.items = items;
    this.itemsWithNulls = itemsWithNulls;
    this.execution = execution;
  }

  /** Tests a key that equals no item. */
  boolean exist(Tuple key) {
    Collection<Tuple> candidates = key.hasNull() ? items : itemsWithNulls;
    if (candidates.isEmpty()) {
      return false;
    }
    BitSet nulls = key.nulls();
    if (!indexes.containsKey(nulls) && tried.size() < MAX_INDEXES && tried.add(nulls)) {
      tryToIndex(candidates, nulls);
    }
    Index index = indexes.get(nulls);
    if (index == null) {
      execution.checkStop();
      return candidates.stream().anyMatch(key::agreesWith);
    }
    for (BitSet pattern : index.patterns()) {
      if (index.items().contains(key.without(pattern))) {
        return true;
      }
    }
    return false;
  }

  private void tryToIndex(Collection<Tuple> candidates, BitSet nulls) {
    AtomicBoolean dropped = new AtomicBoolean();
    Resource memory =
        execution
            .memory()
            .reserveOptional(
                (long) candidates.size() * Tuple.BYTES,
                () -> {
                  dropped.set(true);
                  indexes.remove(nulls);
                });
    if (memory == null) {
      return;
    }
    execution.track(memory);
    Index index = new Index(new HashSet<>(), new HashSet<>());
    for (Tuple item : candidates) {
      Tuple rest = item.without(nulls);
      index.items().add(rest);
      index.patterns().add(rest.nulls());
    }
    indexes.put(nulls, index);
    if (dropped.get()) {
      indexes.remove(nulls);
    }
  }
}
