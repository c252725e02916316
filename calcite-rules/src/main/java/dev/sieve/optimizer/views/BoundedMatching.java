package dev.sieve.optimizer.views;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptMaterialization;
import org.apache.calcite.plan.RelOptMaterializations;
import org.apache.calcite.plan.SubstitutionVisitor;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.mutable.MutableAggregate;
import org.apache.calcite.util.Pair;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Calcite's matching of a plan with views by their shape, cut short where it would not end.
 *
 * <p>The fault: it rewrites some aggregates that a view cannot serve, such as an average, again and
 * again. This class is a visitor only to see the types of that one's rules.
 */
abstract class BoundedMatching extends SubstitutionVisitor {
  /** A match that ends looks at each pair of aggregates about once for each node that it moves. */
  private static final int STEPS_PER_NODE = 8;

  BoundedMatching(RelNode target, RelNode query) {
    super(target, query);
  }

  /** The plans that use some of the views, or null if Calcite would search for ever. */
  static @Nullable List<RelNode> uses(RelNode plan, List<RelOptMaterialization> views) {
    List<UnifyRule> rules = new ArrayList<>(DEFAULT_RULES);
    rules.add(0, new StepCounter(STEPS_PER_NODE * views.size() * size(plan)));
    try {
      return Pair.left(RelOptMaterializations.useMaterializedViews(plan, views, rules));
    } catch (Util.FoundOne endless) {
      return null;
    }
  }

  private static int size(RelNode rel) {
    return 1 + rel.getInputs().stream().mapToInt(BoundedMatching::size).sum();
  }

  private static final class StepCounter extends AbstractUnifyRule {
    private int steps;

    StepCounter(int steps) {
      super(any(MutableAggregate.class), any(MutableAggregate.class), 0);
      this.steps = steps;
    }

    @Override
    protected @Nullable UnifyResult apply(UnifyRuleCall call) {
      if (--steps < 0) {
        throw Util.FoundOne.NULL;
      }
      return null;
    }
  }
}
