package dev.sieve.runtime.aggregate.frame;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.aggregate.state.AggregateFunction;
import dev.sieve.runtime.aggregate.state.Aggregation;
import dev.sieve.runtime.aggregate.state.MovingState;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A moving state for any mergeable function. Each row is a leaf of a binary tree, and a change
 * merges the nodes above it again.
 */
final class MergedSet implements MovingState {
  private static final int BYTES_PER_ROW = 80;

  /** Nodes are numbered from left to right, so the leaves are even and the tree can grow. */
  private final Aggregation nodes;

  private final Map<Long, Integer> leaves = new HashMap<>();
  private final Deque<Integer> free = new ArrayDeque<>();
  private final Merges merges = new Merges();
  private List<Integer> changed = new ArrayList<>();
  private int height;

  MergedSet(AggregateFunction.Mergeable function) {
    this.nodes = Aggregation.of(function);
    nodes.states().grow(1);
  }

  @Override
  public void add(Column[] columns, int row, long position) {
    int leaf = free.isEmpty() ? 2 * leaves.size() : free.pop();
    if (leaf >= 2 << height) {
      changed.add(0);
      nodes.states().grow(2 << ++height);
    }
    leaves.put(position, leaf);
    nodes.add(0, new Batch(columns, new int[] {row}, 1), new int[] {leaf}, position - row);
    changed.add(leaf);
  }

  @Override
  public void remove(Column[] columns, int row, long position) {
    int leaf = requireNonNull(leaves.remove(position));
    nodes.states().empty(leaf);
    free.push(leaf);
    changed.add(leaf);
  }

  @Override
  public @Nullable Object result() {
    changed.sort(null);
    for (int half = 1; half < 1 << height; half *= 2) {
      List<Integer> parents = new ArrayList<>();
      for (int child : changed) {
        int parent = (child & -(4 * half)) + 2 * half - 1;
        if (parents.isEmpty() || parents.get(parents.size() - 1) != parent) {
          parents.add(parent);
          nodes.states().empty(parent);
          merges.add(parent - half, parent);
          merges.add(parent + half, parent);
        }
      }
      changed = parents;
    }
    changed.clear();
    merges.run(nodes, nodes);
    return nodes.results(new int[] {(1 << height) - 1}, 1).get(0);
  }

  @Override
  public long bytes() {
    return nodes.states().bytes(0) + (long) BYTES_PER_ROW * leaves.size();
  }
}
