package dev.sieve.codegen;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.adapter.enumerable.EnumerableHashJoin;
import org.apache.calcite.adapter.enumerable.EnumerableLimit;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.adapter.enumerable.EnumerableSortedAggregate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Collect;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Intersect;
import org.apache.calcite.rel.core.Minus;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableModify;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.core.Window;

/**
 * Knows which nodes of a finished plan are read to their end before the caller gets a row, as the
 * input of a sort is. Only their sources may be asked for rows ahead of need, since any table may
 * block.
 */
public final class Consumers {
  private final Map<Integer, Boolean> drained = new HashMap<>();

  private Consumers() {}

  /** Those of the plan that is being implemented. A node that is new to them counts as a root. */
  static Consumers of(EnumerableRelImplementor implementor, RelNode rel) {
    Consumers consumers =
        (Consumers) implementor.map.computeIfAbsent("sieve.consumers", key -> new Consumers());
    if (!consumers.drained.containsKey(id(rel))) {
      consumers.visit(rel, false);
    }
    return consumers;
  }

  boolean isDrained(RelNode rel) {
    return drained.getOrDefault(id(rel), false);
  }

  /** Whether a node has all its rows at hand by the time that it gives the first. */
  public static boolean hasRowsAtHand(RelNode rel) {
    return rel instanceof Values
        || (rel instanceof EnumerableRel && isBlocking(rel))
        || ((rel instanceof Calc || rel instanceof Filter || rel instanceof Project)
            && rel instanceof EnumerableRel
            && hasRowsAtHand(rel.getInput(0)));
  }

  private static int id(RelNode rel) {
    return (rel instanceof RoutedInput routed ? routed.getInput() : rel).getId();
  }

  private void visit(RelNode rel, boolean isDrained) {
    drained.merge(id(rel), isDrained, Boolean::logicalAnd);
    List<RelNode> inputs = rel.getInputs();
    for (int i = 0; i < inputs.size(); i++) {
      boolean stopsEarly = rel instanceof EnumerableLimit || rel instanceof Sort;
      boolean built = i == 1 && rel instanceof EnumerableHashJoin && !(rel instanceof SieveRel);
      visit(inputs.get(i), isBlocking(rel) || built || (isDrained && !stopsEarly));
    }
  }

  private static boolean isBlocking(RelNode rel) {
    return (rel instanceof Aggregate && !(rel instanceof EnumerableSortedAggregate))
        || (rel instanceof Sort sort && !sort.getCollation().getFieldCollations().isEmpty())
        || rel instanceof Window
        || rel instanceof Collect
        || rel instanceof TableModify
        || rel instanceof Minus
        || rel instanceof Intersect;
  }
}
