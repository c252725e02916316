package dev.sieve.optimizer.views;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import dev.sieve.SieveConfig;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.PlanOwnership;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.context.Phase;
import dev.sieve.logical.context.PlanningContext;
import dev.sieve.logical.context.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptLattice;
import org.apache.calcite.plan.RelOptMaterialization;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.plan.hep.HepMatchOrder;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.rel.rules.materialize.MaterializedViewRule;
import org.apache.calcite.rel.rules.materialize.MaterializedViewRules;
import org.apache.calcite.tools.Program;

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

  /** These roll a view up. A union with the rows that it lacks would match again without end. */
  private static final Supplier<List<RelOptRule>> ROLL_UPS =
      Suppliers.memoize(
          () ->
              Stream.of(
                      MaterializedViewRules.PROJECT_AGGREGATE,
                      MaterializedViewRules.AGGREGATE,
                      MaterializedViewRules.PROJECT_JOIN,
                      MaterializedViewRules.PROJECT_FILTER)
                  .map(rule -> ViewRules.mended((MaterializedViewRule<?>) rule, false))
                  .toList());

  private static RelNode beforeOrdering(RelNode given, SieveConfig config) {
    PlanningContext.Goal goal = PlanningContext.of(given.getCluster()).goal();
    RelNode plan = goal == null ? given : Tiles.useIn(given, goal.lattices());
    if (!PlanOwnership.mayUseView(plan) || hasSubQuery(plan)) {
      return plan;
    }
    List<RelOptMaterialization> views = requireNonNull(goal).views();
    RelNode averaged = new ViewAverages(sums -> substitute(sums, views)).rewrite(plan);
    return PlanOwnership.isSieves(plan, config) ? substitute(averaged, views) : averaged;
  }

  @Override
  public RelNode run(
      RelOptPlanner planner,
      RelNode rel,
      RelTraitSet required,
      List<RelOptMaterialization> views,
      List<RelOptLattice> lattices) {
    if (!views.isEmpty()) {
      ViewRules.substitute(rel, views);
    }
    // Volcano fails on a view whose scan is in the plan already.
    List<RelOptMaterialization> unused =
        views.stream().filter(view -> !Plans.anyNode(rel, node -> scans(node, view))).toList();
    return unused.isEmpty() || suitsVolcano(rel, unused)
        ? planning.run(planner, rel, required, unused, lattices)
        : planning.run(planner, substitute(rel, unused), required, List.of(), lattices);
  }

  private static boolean suitsVolcano(RelNode rel, List<RelOptMaterialization> views) {
    return !hasUnknownNode(rel)
        && (!PlanOwnership.mayUseView(rel)
            || hasSubQuery(rel)
            || BoundedMatching.uses(rel, views) != null);
  }

  private static boolean hasSubQuery(RelNode plan) {
    return Nodes.any(plan, node -> !Scalars.subQueries(Nodes.expressions(node)).isEmpty());
  }

  private static RelNode substitute(RelNode rel, List<RelOptMaterialization> views) {
    if (hasUnknownNode(rel)) {
      return Plans.mapInputs(rel, input -> substitute(input, views));
    }
    RelMetadataQuery metadata = rel.getCluster().getMetadataQuery();
    List<RelNode> uses =
        new ArrayList<>(requireNonNullElse(BoundedMatching.uses(rel, views), List.of()));
    uses.add(rolledUp(rel, views));
    RelNode best = rel;
    for (RelNode use : uses) {
      RelNode rewritten = Plans.apply(use, List.of(CoreRules.CALC_SPLIT));
      if (rowsHandled(rewritten, metadata) < rowsHandled(best, metadata)) {
        best = RelOptUtil.createCastRel(rewritten, rel.getRowType(), true);
      }
    }
    return best;
  }

  private static RelNode rolledUp(RelNode rel, List<RelOptMaterialization> views) {
    HepPlanner planner =
        new HepPlanner(
            HepProgram.builder()
                .addMatchOrder(HepMatchOrder.TOP_DOWN)
                .addRuleCollection(ROLL_UPS.get())
                .build());
    planner.setExecutor(rel.getCluster().getPlanner().getExecutor());
    views.forEach(planner::addMaterialization);
    planner.setRoot(rel);
    RelNode rewritten = planner.findBestExp();
    return views.stream().anyMatch(view -> Plans.anyNode(rewritten, node -> scans(node, view)))
        ? rewritten
        : rel;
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
