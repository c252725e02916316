package dev.sieve.codegen;

import dev.sieve.logical.context.Phase;
import dev.sieve.logical.context.PlanningContext;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableHashJoin;
import org.apache.calcite.adapter.enumerable.EnumerableLimit;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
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
 * block. A plan that has not been marked counts as having no such node.
 */
public final class Consumers {
  public static final Phase PHASE = new Phase("mark consumers", (plan, config) -> mark(plan));

  private final IdentityHashMap<RelNode, Boolean> drained = new IdentityHashMap<>();

  private Consumers() {}

  /** Looks at a plan whose rows go to the caller, and returns it. */
  public static RelNode mark(RelNode plan) {
    Consumers consumers = of(plan);
    consumers.drained.clear();
    consumers.visit(plan, false);
    return plan;
  }

  static boolean isDrained(RelNode rel) {
    return of(rel)
        .drained
        .getOrDefault(rel instanceof RoutedInput routed ? routed.getInput() : rel, false);
  }

  /** Whether a node has all its rows at hand by the time that it gives the first. */
  public static boolean hasRowsAtHand(RelNode rel) {
    return rel instanceof Values
        || (rel instanceof EnumerableRel && isBlocking(rel))
        || ((rel instanceof Calc || rel instanceof Filter || rel instanceof Project)
            && rel instanceof EnumerableRel
            && hasRowsAtHand(rel.getInput(0)));
  }

  private static Consumers of(RelNode rel) {
    return PlanningContext.of(rel.getCluster()).fact(Consumers.class, Consumers::new);
  }

  private void visit(RelNode rel, boolean isDrained) {
    drained.merge(rel, isDrained, Boolean::logicalAnd);
    List<RelNode> inputs = rel.getInputs();
    for (int i = 0; i < inputs.size(); i++) {
      boolean stopsEarly = rel instanceof EnumerableLimit;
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
