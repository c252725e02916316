package dev.sieve.cli.answer;

import java.io.Serializable;
import java.util.List;

/**
 * The order that a query promises.
 *
 * @param columns the leading sort keys that are columns of the answer, counted from 0
 * @param hasHiddenKey whether a key that is not in the answer follows them
 */
public record Ordering(List<Integer> columns, boolean hasHiddenKey) implements Serializable {
  /** Sort keys from {@code width} up are not among the answer's columns. */
  public static Ordering of(List<Integer> keys, int width) {
    List<Integer> visible = keys.stream().takeWhile(key -> key < width).toList();
    return new Ordering(visible, visible.size() < keys.size());
  }
}
