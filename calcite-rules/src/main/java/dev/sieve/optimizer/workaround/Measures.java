package dev.sieve.optimizer.workaround;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.context.Plans;
import org.apache.calcite.plan.RelOptCostImpl;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.plan.hep.HepProgramBuilder;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.rules.MeasureRules;
import org.apache.calcite.sql.SqlKind;

/**
 * Has Calcite turn each use of a measure into a sub-query, before anything is unnested or moved.
 *
 * <pre>
 * Aggregate(g, AGG_M2V(m))                 Project(g, (SELECT SUM(v) FROM t WHERE t.g = g))
 *   Filter(v &lt; 15)              becomes      Aggregate(g)
 *     Project(g, v, m = SUM(v))                Filter(v &lt; 15)
 *       t                                        t
 * </pre>
 *
 * <p>Left to its own time, Calcite would then run its decorrelator over the whole plan.
 */
final class Measures {
  private Measures() {}

  static RelNode expand(RelNode plan) {
    if (!Nodes.any(plan, Measures::usesMeasure)) {
      return plan;
    }
    HepProgramBuilder program = HepProgram.builder();
    MeasureRules.rules().forEach(program::addRuleInstance);
    HepPlanner planner = new HepPlanner(program.build(), null, true, null, RelOptCostImpl.FACTORY);
    planner.setRoot(inSubQueries(plan));
    return stripped(planner.findBestExp());
  }

  private static RelNode inSubQueries(RelNode rel) {
    return Plans.mapInputs(Nodes.mapSubQueries(rel, Measures::expand), Measures::inSubQueries);
  }

  /** The planner leaves its own nodes in the sub-queries that the rules make. */
  private static RelNode stripped(RelNode rel) {
    return Plans.mapInputs(
        Nodes.mapSubQueries(rel.stripped(), Measures::stripped), Measures::stripped);
  }

  private static boolean usesMeasure(RelNode rel) {
    return rel instanceof Aggregate aggregate
        && aggregate.getAggCallList().stream()
            .anyMatch(call -> call.getAggregation().kind == SqlKind.AGG_M2V);
  }
}
