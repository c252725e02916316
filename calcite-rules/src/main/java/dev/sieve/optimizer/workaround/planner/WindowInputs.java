package dev.sieve.optimizer.workaround.planner;

import dev.sieve.SieveConfig;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.SubQueryJoin;
import dev.sieve.logical.context.Orders;
import dev.sieve.logical.context.Plans;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.stream.Delta;

/**
 * Hides the order of a window function's input.
 *
 * <p>The fault: Calcite credits the window with that order, though partitioning breaks it, and then
 * asks for a sort on a field that is not there.
 *
 * <pre>
 * Project(COUNT(*) OVER w)                 Project(COUNT(*) OVER w)
 *   sorted rows                   becomes    SemiJoin(true)
 *                                              sorted rows
 *                                              one row
 * </pre>
 */
record WindowInputs(SieveConfig config) {
  RelNode hideOrder(RelNode tree) {
    if (tree instanceof Delta) {
      // Calcite could not move it through the join, and it never sorts a stream again.
      return tree;
    }
    RelNode rel = Plans.mapInputs(tree, this::hideOrder);
    if (!(rel instanceof Project project)
        || !project.containsOver()
        || !Orders.isOrdered(project.getInput())) {
      return rel;
    }
    // A semi join with one row changes nothing, and Calcite cannot see through it.
    RelNode one = LogicalValues.createOneRow(rel.getCluster());
    RelNode input =
        SubQueryJoin.create(project.getInput(), one, JoinRelType.SEMI, List.of(), config);
    return Nodes.project(input, project.getProjects(), rel.getRowType());
  }
}
