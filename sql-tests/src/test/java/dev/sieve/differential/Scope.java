package dev.sieve.differential;

import java.util.List;
import java.util.stream.Stream;

/**
 * What an expression may name.
 *
 * @param own the columns, or the group keys and aggregates, of its own query
 * @param outer the columns of enclosing queries
 * @param forSubQueries the columns that its sub-queries may take from outside
 */
record Scope(List<String> own, List<String> outer, List<String> forSubQueries) {
  /** Lists the nearer columns twice, so that sub-queries favour them. */
  static Scope of(List<String> own, List<String> outer) {
    return new Scope(own, outer, Stream.of(own, own, outer).flatMap(List::stream).toList());
  }
}
