package dev.sieve.optimizer.views;

import dev.sieve.logical.context.PlanningContext;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.schema.impl.StarTable;

/**
 * Keeps from a lattice's tiles the aggregates that they would get wrong.
 *
 * <p>The fault: Calcite fills a tile with SQL that has only each call's function and arguments, and
 * so loses DISTINCT, FILTER and WITHIN GROUP.
 */
final class Tiles {
  private Tiles() {}

  static void restrict(PlanningContext context) {
    restrict(context, CoreRules.AGGREGATE_STAR_TABLE, Tiles::scan);
    restrict(
        context,
        CoreRules.AGGREGATE_PROJECT_STAR_TABLE,
        input -> input.operand(Project.class).oneInput(Tiles::scan));
  }

  private static void restrict(
      PlanningContext context, RelRule<?> stock, RelRule.OperandTransform input) {
    if (context.withdrawRule(stock)) {
      context.lendRule(
          stock
              .config
              .withOperandSupplier(
                  b -> b.operand(Aggregate.class).predicate(Tiles::canHold).oneInput(input))
              .toRule());
    }
  }

  private static RelRule.Done scan(RelRule.OperandBuilder input) {
    return input.operand(StarTable.StarTableScan.class).noInputs();
  }

  private static boolean canHold(Aggregate aggregate) {
    return Aggregate.isSimple(aggregate)
        && aggregate.getAggCallList().stream()
            .noneMatch(
                call ->
                    call.isDistinct()
                        || call.hasFilter()
                        || call.hasCollation()
                        || call.ignoreNulls()
                        || call.distinctKeys != null);
  }
}
