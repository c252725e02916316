package dev.sieve.prepare;

import dev.sieve.SieveConfig;
import dev.sieve.logical.context.Phase;
import dev.sieve.optimizer.finetime.FineTimePlanning;
import dev.sieve.optimizer.joinorder.JoinOrdering;
import dev.sieve.optimizer.lists.ListRules;
import dev.sieve.optimizer.pushdown.DateRanges;
import dev.sieve.optimizer.pushdown.FilterPushdown;
import dev.sieve.optimizer.pushdown.LimitPushdown;
import dev.sieve.optimizer.pushdown.OrFactorRule;
import dev.sieve.optimizer.pushdown.UnusedColumns;
import dev.sieve.optimizer.sharing.SharedTables;
import dev.sieve.optimizer.unnest.SubQueryRules;
import dev.sieve.optimizer.views.MaterializedParts;
import dev.sieve.optimizer.workaround.Mending;
import dev.sieve.physical.CopiedRows;
import dev.sieve.physical.RepeatedCalls;
import dev.sieve.physical.TieredCalc;
import dev.sieve.physical.rule.OrderRelease;
import dev.sieve.physical.rule.PerRowInputs;
import dev.sieve.physical.rule.PhysicalRules;
import dev.sieve.physical.rule.Spooling;
import dev.sieve.remote.RemoteRules;
import java.util.List;
import org.apache.calcite.plan.RelOptRule;

/** The phases of planning, in their order. One of two routes leads from one list to the other. */
public final class Phases {
  /** These go before Calcite expands lists and sub-queries in its own way. */
  public static final List<Phase> LOGICAL =
      List.of(
          FineTimePlanning.CARRY,
          Mending.BEFORE_UNNESTING,
          ListRules.FIND,
          RemoteRules.CLAIM,
          FineTimePlanning.CARRY_REMOTE,
          OrFactorRule.PHASE,
          SubQueryRules.UNNEST,
          MaterializedParts.PHASE,
          SharedTables.PHASE,
          FilterPushdown.PHASE,
          DateRanges.PHASE,
          LimitPushdown.PHASE,
          JoinOrdering.PHASE,
          UnusedColumns.PHASE,
          RemoteRules.CLAIM_REST,
          Mending.BEFORE_PHYSICAL);

  /** These see only what the adapters have not taken. */
  public static final List<Phase> PHYSICAL =
      List.of(
          SubQueryRules.IMPLEMENT,
          RemoteRules.SCAN,
          RepeatedCalls.PHASE,
          ListRules.IMPLEMENT,
          PhysicalRules.NODES,
          OrderRelease.PHASE,
          PerRowInputs.PHASE,
          TieredCalc.PHASE,
          Mending.AFTER_PHYSICAL,
          Spooling.PHASE,
          FineTimePlanning.RETURN,
          CopiedRows.PHASE);

  private Phases() {}

  /** The rules of some phases, for a host's own planner. */
  public static List<RelOptRule> rules(List<Phase> phases, SieveConfig config) {
    return config.enabled()
        ? phases.stream().flatMap(phase -> phase.rules().apply(config).stream()).toList()
        : List.of();
  }
}
