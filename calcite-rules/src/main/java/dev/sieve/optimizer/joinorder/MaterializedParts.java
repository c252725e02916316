package dev.sieve.optimizer.joinorder;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveConfig;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.PlanOwnership;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.context.Phase;
import dev.sieve.logical.context.PlanningContext;
import dev.sieve.logical.context.Plans;
import java.util.List;
import org.apache.calcite.plan.RelOptLattice;
import org.apache.calcite.plan.RelOptMaterialization;
import org.apache.calcite.plan.RelOptMaterializations;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.tools.Program;
import org.apache.calcite.util.Pair;

/**
 * Keeps materialised views working in a plan that has nodes of Sieve's.
 *
 * <p>Volcano matches views against the whole plan, and fails on a node that it does not know. So
 * the parts below such nodes are matched here, one by one, and Volcano is given no views.
 */
public record MaterializedParts(Program planning) implements Program {
  /**
   * Calcite matches some views by the shape of the plan, so they are tried before its joins move.
   */
  public static final Phase PHASE = new Phase("match views", MaterializedParts::beforeOrdering);

  private static RelNode beforeOrdering(RelNode plan, SieveConfig config) {
    return PlanOwnership.mayUseView(plan)
            && PlanOwnership.isSieves(plan, config)
            && !Nodes.any(plan, node -> !Scalars.subQueries(Nodes.expressions(node)).isEmpty())
        ? substitute(plan, requireNonNull(PlanningContext.of(plan.getCluster()).goal()).views())
        : plan;
  }

  @Override
  public RelNode run(
      RelOptPlanner planner,
      RelNode rel,
      RelTraitSet required,
      List<RelOptMaterialization> views,
      List<RelOptLattice> lattices) {
    // Volcano fails on a view whose scan is in the plan already.
    List<RelOptMaterialization> unused =
        views.stream().filter(view -> !Plans.anyNode(rel, node -> scans(node, view))).toList();
    return unused.isEmpty() || !hasUnknownNode(rel)
        ? planning.run(planner, rel, required, unused, lattices)
        : planning.run(planner, substitute(rel, unused), required, List.of(), lattices);
  }

  private static RelNode substitute(RelNode rel, List<RelOptMaterialization> views) {
    if (hasUnknownNode(rel)) {
      return rel.copy(
          rel.getTraitSet(),
          rel.getInputs().stream().map(input -> substitute(input, views)).toList());
    }
    RelMetadataQuery metadata = rel.getCluster().getMetadataQuery();
    RelNode best = rel;
    for (Pair<RelNode, List<RelOptMaterialization>> use :
        RelOptMaterializations.useMaterializedViews(rel, views)) {
      RelNode rewritten = Plans.apply(use.left, List.of(CoreRules.CALC_SPLIT));
      if (rowsHandled(rewritten, metadata) < rowsHandled(best, metadata)) {
        best = RelOptUtil.createCastRel(rewritten, rel.getRowType(), true);
      }
    }
    return best;
  }

  /** Stands in for a cost, which Volcano makes infinite for every logical node. */
  private static double rowsHandled(RelNode rel, RelMetadataQuery metadata) {
    return metadata.getRowCount(rel)
        + rel.getInputs().stream().mapToDouble(input -> rowsHandled(input, metadata)).sum();
  }

  private static boolean hasUnknownNode(RelNode rel) {
    return Plans.anyNode(
        rel,
        node ->
            node.getClass().getPackageName().startsWith("dev.sieve.")
                && !(node instanceof TableScan));
  }

  private static boolean scans(RelNode rel, RelOptMaterialization view) {
    return rel instanceof TableScan
        && Plans.anyNode(view.tableRel, node -> node.getId() == rel.getId());
  }
}
