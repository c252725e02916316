package dev.sieve.logical.context;

import dev.sieve.SieveConfig;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.rel.RelNode;

/**
 * One step of planning.
 *
 * @param rewrite does the step to a whole plan, and returns that same plan if it has nothing to do
 * @param rules do as much of the step as a host's own planner can. Any subset of them is safe
 */
public record Phase(
    String name,
    BiFunction<RelNode, SieveConfig, RelNode> rewrite,
    Function<SieveConfig, List<RelOptRule>> rules) {

  /** A phase that needs the whole plan, and so has no rules. */
  public Phase(String name, BiFunction<RelNode, SieveConfig, RelNode> rewrite) {
    this(name, rewrite, config -> List.of());
  }
}
