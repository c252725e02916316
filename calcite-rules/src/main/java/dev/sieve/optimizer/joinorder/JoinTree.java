package dev.sieve.optimizer.joinorder;

import java.util.List;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * One order in which to join some of a graph's relations.
 *
 * @param neighbours the relations that a condition ties to these
 * @param inputs the left and the right input, or none for a single relation
 */
record JoinTree(
    ImmutableBitSet relations,
    ImmutableBitSet neighbours,
    List<JoinTree> inputs,
    double rows,
    double cost) {
  boolean isLeaf() {
    return inputs.isEmpty();
  }

  /** The first of the relations, as they were written. */
  int first() {
    return relations.nextSetBit(0);
  }
}
