package dev.sieve.runtime.expr.list;

/**
 * Stands for an item that equals no value of the key, such as 1.5 in a list of integers. It cannot
 * just be dropped: comparing it with a NULL key still gives UNKNOWN.
 */
public enum NoMatch {
  INSTANCE
}
