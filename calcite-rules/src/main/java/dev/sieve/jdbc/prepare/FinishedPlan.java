package dev.sieve.jdbc.prepare;

import dev.sieve.codegen.SieveRel;
import dev.sieve.logical.context.Plans;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableCalc;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRules;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;

/**
 * Carries a physical plan through a prepare step as a leaf. Trimming or planning it again would
 * hand Sieve's joins back to Calcite, or fail.
 */
final class FinishedPlan extends AbstractRelNode {
  private final RelNode plan;

  private FinishedPlan(RelNode plan) {
    super(plan.getCluster(), plan.getTraitSet());
    this.plan = plan;
  }

  /** Hides a plan that is physical throughout, and has a node that Calcite cannot plan again. */
  static RelNode hideIfFinished(RelNode rel) {
    boolean finished =
        rel instanceof EnumerableRel
            && Plans.anyNode(
                rel, node -> node instanceof SieveRel || node instanceof EnumerableCalc)
            && !Plans.anyNode(rel, node -> node.getConvention() == Convention.NONE);
    return finished ? new FinishedPlan(rel) : rel;
  }

  /** A host that hands its plans to a RelRunner has never had to make Calcs of these. */
  RelNode toCompile() {
    return Plans.apply(
        plan,
        List.of(
            EnumerableRules.ENUMERABLE_PROJECT_TO_CALC_RULE,
            EnumerableRules.ENUMERABLE_FILTER_TO_CALC_RULE));
  }

  @Override
  protected RelDataType deriveRowType() {
    return plan.getRowType();
  }
}
