package dev.sieve.runtime.scan.rows;

import org.apache.calcite.linq4j.Enumerable;

/**
 * Generated code for the inputs of a fragment that are Calcite's. Calcite starts some operators as
 * they are bound, so each is bound only when it is wanted.
 */
public abstract class RowSources {
  /** Binds one input to a {@code DataContext}. */
  public abstract Enumerable<?> bind(Object root, int input);
}
