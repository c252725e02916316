package dev.sieve.optimizer.workaround.conversion;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.context.PlanningContext;
import org.apache.calcite.rel.RelNode;

/** Applies this package's checks to a plan as it comes from a converter. */
public final class ConverterFaults {
  private ConverterFaults() {}

  /**
   * Returns the plan with its correlation variables in order.
   *
   * @throws IllegalArgumentException if there is no telling which columns a sub-query refers to
   */
  public static RelNode repair(RelNode plan) {
    boolean trusted = PlanningContext.of(plan.getCluster()).isConvertedBySieve();
    // A sub-query that was simplified away leaves its variable declared, which Calcite cannot plan.
    if (!Nodes.any(
        plan,
        rel ->
            (trusted && !rel.getVariablesSet().isEmpty())
                || !Scalars.subQueries(Nodes.expressions(rel)).isEmpty())) {
      return plan;
    }
    RelNode repaired = Bindings.repair(plan);
    if (!trusted) {
      MergedProjects.refuse(plan);
      RolledUpKeys.refuse(repaired);
    }
    return repaired;
  }
}
