package dev.sieve.plan;

import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.plan.RelOptCostImpl;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.hep.HepMatchOrder;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;

/** Searches and rewrites whole plans. */
public final class Plans {
  private Plans() {}

  /** Whether any node of a plan passes a test. Sub-queries in expressions are not searched. */
  public static boolean anyNode(RelNode rel, Predicate<RelNode> test) {
    return test.test(rel) || rel.getInputs().stream().anyMatch(input -> anyNode(input, test));
  }

  /** Applies rules until none fires. */
  public static RelNode apply(RelNode rel, List<RelOptRule> rules) {
    HepProgram program =
        HepProgram.builder()
            .addMatchOrder(HepMatchOrder.BOTTOM_UP)
            .addRuleCollection(rules)
            .build();
    HepPlanner planner =
        new HepPlanner(
            program,
            rel.getCluster().getPlanner().getContext(),
            true,
            null,
            RelOptCostImpl.FACTORY);
    planner.setRoot(rel);
    return planner.findBestExp();
  }
}
