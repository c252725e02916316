package dev.sieve.joinorder;

import dev.sieve.plan.Plans;
import java.util.List;
import org.apache.calcite.plan.RelOptLattice;
import org.apache.calcite.plan.RelOptMaterialization;
import org.apache.calcite.plan.RelOptMaterializations;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.tools.Program;
import org.apache.calcite.util.Pair;

/**
 * Keeps materialised views working in a plan that has Sieve's logical joins.
 *
 * <p>Volcano matches views against the whole plan, and fails on a node that it does not know. So
 * the parts below such nodes are matched here, one by one, and Volcano is given no views.
 */
public record MaterializedParts(Program planning) implements Program {
  @Override
  public RelNode run(
      RelOptPlanner planner,
      RelNode rel,
      RelTraitSet required,
      List<RelOptMaterialization> views,
      List<RelOptLattice> lattices) {
    return views.isEmpty() || !hasUnknownJoin(rel)
        ? planning.run(planner, rel, required, views, lattices)
        : planning.run(planner, substitute(rel, views), required, List.of(), lattices);
  }

  private static RelNode substitute(RelNode rel, List<RelOptMaterialization> views) {
    if (hasUnknownJoin(rel)) {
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

  private static boolean hasUnknownJoin(RelNode rel) {
    return Plans.anyNode(
        rel, node -> node instanceof BiRel && !(node instanceof Join || node instanceof Correlate));
  }
}
