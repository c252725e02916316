package dev.sieve.runtime.spill;

import java.util.List;

/**
 * The columns of a batch that are kept.
 *
 * @param used their places in the batch, in ascending order
 * @param names the names of the batch's first columns, for errors. Those that follow are computed
 */
public record SpilledColumns(List<Integer> used, List<String> names) {
  String name(int column) {
    return column < names.size() ? names.get(column) : "$" + column;
  }
}
