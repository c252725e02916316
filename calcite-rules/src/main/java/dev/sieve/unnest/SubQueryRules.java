package dev.sieve.unnest;

import dev.sieve.SieveConfig;
import dev.sieve.logical.JoinTrimmer;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.PerRowJoin;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.SubQueryJoinRule;
import dev.sieve.logical.Variables;
import dev.sieve.plan.Phase;
import dev.sieve.plan.PlanningContext;
import dev.sieve.remote.Adapters;
import dev.sieve.workaround.ArithmeticTypes;
import dev.sieve.workaround.CaseBranches;
import dev.sieve.workaround.DistinctOperands;
import dev.sieve.workaround.GrandTotals;
import dev.sieve.workaround.Intersections;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.sql.SqlKind;

/** The entry points of the rules for sub-queries. */
public final class SubQueryRules {
  public static final Phase UNNEST =
      new Phase("unnest", SubQueryRules::beforePlanning, SubQueryRules::logical);

  /**
   * Calcite's planner has implemented the joins by the time of this phase, which has only rules.
   */
  public static final Phase IMPLEMENT =
      new Phase("implement sub-queries", (plan, config) -> plan, config -> physical());

  private SubQueryRules() {}

  /**
   * Notes that a statement's text has an IN or EXISTS sub-query. Its other sub-queries are then
   * Sieve's even if the converter simplifies that one away.
   */
  public static void claim(RelOptCluster cluster) {
    PlanningContext.of(cluster).markConvertedBySieve();
  }

  /** Whether {@link #claim} has been called for the statement. */
  public static boolean isClaimed(RelOptCluster cluster) {
    return PlanningContext.of(cluster).isConvertedBySieve();
  }

  /** The rules for a logical plan, before Calcite removes sub-queries. */
  public static List<RelOptRule> logical(SieveConfig config) {
    return config.joins() ? List.of(SubQueryToJoinRule.of(config)) : List.of();
  }

  /**
   * The rules that implement the joins which the logical rules make. The joins add them to a
   * planner themselves, so only a host that clears its planner's rules in between needs these.
   */
  public static List<RelOptRule> physical() {
    return List.of(SubQueryJoinRule.INSTANCE, PerRowJoin.TO_CORRELATE);
  }

  /** Whether {@link #beforePlanning} takes over the sub-queries of this plan from Calcite. */
  public static boolean takesOver(RelNode plan, SieveConfig config) {
    return config.enabled() && config.joins() && hasPredicate(plan) && !Adapters.isPushable(plan);
  }

  /**
   * Turns all sub-queries into joins, if there is an IN or an EXISTS among them.
   *
   * @throws IllegalArgumentException if there is no telling which columns a sub-query refers to
   */
  public static RelNode beforePlanning(RelNode plan, SieveConfig config) {
    // A sub-query that was simplified away leaves its variable declared, which Calcite cannot plan.
    boolean check = config.joins() && (isClaimed(plan.getCluster()) || hasPredicate(plan));
    return rewrite(check ? checkBindings(plan) : plan, config);
  }

  /**
   * A plan from another converter than Sieve's is also refused for shapes that Calcite's gets
   * wrong.
   */
  private static RelNode checkBindings(RelNode plan) {
    RelNode repaired = Bindings.repair(plan);
    if (!isClaimed(plan.getCluster())) {
      MergedProjects.refuse(plan);
      RolledUpKeys.refuse(repaired);
    }
    return repaired;
  }

  private static RelNode rewrite(RelNode plan, SieveConfig config) {
    if (!takesOver(plan, config)) {
      if (!config.joins() || Adapters.isPushable(plan)) {
        noteDeclined(plan, config.joins() ? "its adapter can run it" : "sieve.joins is false");
        return plan;
      }
      return Nodes.any(plan, Join.class::isInstance) ? mendJoins(plan) : plan;
    }
    try {
      RelNode rewritten = new Rewriter(config, Set.of()).rewrite(mendTypes(plan));
      if (Variables.freeIn(rewritten).isEmpty()) {
        return readyForCalcite(rewritten, config);
      }
    } catch (Rewriter.UnboundVariable e) {
      // Declined below.
    }
    noteDeclined(plan, "a correlation variable does not match the row that it refers to");
    return plan;
  }

  /**
   * Steps around those of Calcite's faults that a plan with joins meets even without a sub-query.
   */
  private static RelNode mendJoins(RelNode plan) {
    StockRules.keepTotalsJoined(plan);
    return Nodes.any(plan, Rewriter::isDependent) ? plan : mendTypes(plan);
  }

  private static RelNode mendTypes(RelNode plan) {
    return new DistinctOperands(Nodes.rex(plan)).applyToTree(CaseBranches.mend(plan));
  }

  /** Steps around the faults that Calcite's planner and operators would meet in the plan. */
  private static RelNode readyForCalcite(RelNode plan, SieveConfig config) {
    StockRules.keepTypes(plan);
    StockRules.boundAggregateMerging(plan);
    StockRules.keepWindowsProjected(plan);
    StockRules.keepTotalsJoined(plan);
    RelNode mended = new NullTests(Nodes.rex(plan)).applyToTree(plan);
    mended = new ArithmeticTypes(Nodes.rex(plan)).applyToTree(mended);
    mended = Intersections.restate(new GrandTotals(config).restore(mended));
    mended = new WindowInputs(config).hideOrder(mended);
    return StockRules.keepFiltersFlat(new JoinTrimmer(plan.getCluster()).trim(mended));
  }

  private static void noteDeclined(RelNode plan, String reason) {
    if (hasPredicate(plan)) {
      PlanningContext.of(plan.getCluster()).decline("sub-query", reason);
    }
  }

  private static boolean hasPredicate(RelNode plan) {
    if (isClaimed(plan.getCluster())) {
      return Nodes.any(plan, Rewriter::isDependent);
    }
    return Nodes.any(
        plan,
        rel ->
            Scalars.subQueries(Nodes.expressions(rel)).stream()
                .anyMatch(subQuery -> subQuery.isA(SqlKind.IN) || subQuery.isA(SqlKind.EXISTS)));
  }
}
