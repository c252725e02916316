package dev.sieve.runtime.aggregate.state;

import dev.sieve.runtime.vector.Batch;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The accumulators of the functions that see the same rows, and so can share them. */
public final class Accumulators {
  private static final int UNCOUNTED = -1;

  /** A count cannot overflow. */
  private static final int NO_SLOT = -1;

  private final GroupStates states;
  private final WordSums sums;
  private final Map<Object, Accumulator> byKey = new LinkedHashMap<>();
  private int rowsWord = UNCOUNTED;

  Accumulators(GroupStates states) {
    this.states = states;
    this.sums = new WordSums(states);
  }

  public GroupStates states() {
    return states;
  }

  /** Adds longs to words, together with those of the other accumulators. */
  public WordSums sums() {
    return sums;
  }

  /** The word that counts each group's rows. They are counted only if someone asks for it. */
  public int rowsWord() {
    if (rowsWord == UNCOUNTED) {
      rowsWord = states.newWords(1);
    }
    return rowsWord;
  }

  /** The accumulator for a key, which is made if no function has asked for an equal one. */
  public <A extends Accumulator> A get(Object key, Class<A> type, Supplier<A> maker) {
    return type.cast(byKey.computeIfAbsent(List.of(type, key), unused -> maker.get()));
  }

  void add(Batch rows, int[] ids, long first) {
    if (rowsWord != UNCOUNTED) {
      sums.add(rowsWord, NO_SLOT, 0, WordSums.ONES);
    }
    for (Accumulator accumulator : byKey.values()) {
      accumulator.add(rows, ids, first);
    }
    sums.run(ids, rows.size());
  }

  void merge(GroupStates source, int[] from, int[] into, int count) {
    if (rowsWord != UNCOUNTED) {
      states.mergeCounts(rowsWord, source, from, into, count);
    }
    for (Accumulator accumulator : byKey.values()) {
      accumulator.merge(source, from, into, count);
    }
  }
}
