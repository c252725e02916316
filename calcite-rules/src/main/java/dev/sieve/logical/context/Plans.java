package dev.sieve.logical.context;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptCostImpl;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.hep.HepMatchOrder;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexUtil;

/** Searches and rewrites whole plans. */
public final class Plans {
  private Plans() {}

  /** Whether any node of a plan passes a test. Sub-queries in expressions are not searched. */
  public static boolean anyNode(RelNode rel, Predicate<RelNode> test) {
    return test.test(rel) || rel.getInputs().stream().anyMatch(input -> anyNode(input, test));
  }

  /** The node over its rewritten inputs, which is the same node if none has changed. */
  public static RelNode mapInputs(RelNode rel, UnaryOperator<RelNode> rewrite) {
    List<RelNode> inputs = new ArrayList<>();
    for (RelNode input : rel.getInputs()) {
      inputs.add(rewrite.apply(input));
    }
    return withInputs(rel, inputs);
  }

  /** The node over these inputs, which is the same node if they are its own. */
  public static RelNode withInputs(RelNode rel, List<RelNode> inputs) {
    return inputs.equals(rel.getInputs()) ? rel : rel.copy(rel.getTraitSet(), inputs);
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

  public static boolean hasSubQuery(RelNode rel) {
    return (rel instanceof Filter filter && RexUtil.SubQueryFinder.containsSubQuery(filter))
        || (rel instanceof Project project && RexUtil.SubQueryFinder.containsSubQuery(project))
        || (rel instanceof Join join && RexUtil.SubQueryFinder.containsSubQuery(join));
  }
}
