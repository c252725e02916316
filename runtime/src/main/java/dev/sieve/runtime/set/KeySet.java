package dev.sieve.runtime.set;

/** The members of an IN list. Every set is immutable, so executions and threads may share it. */
public sealed interface KeySet permits LongSet, BytesSet, ObjectSet {
  Strategy strategy();

  /** The number of distinct members. */
  int size();

  /** About how much heap the set retains. */
  long bytes();
}
