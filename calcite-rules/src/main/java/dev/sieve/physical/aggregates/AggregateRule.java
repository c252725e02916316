package dev.sieve.physical.aggregates;

import static java.util.Objects.requireNonNullElse;

import dev.sieve.SieveConfig;
import dev.sieve.logical.context.PlanningContext;
import dev.sieve.logical.context.RuleConfig;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableAggregate;
import org.apache.calcite.adapter.enumerable.EnumerableAggregateBase;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.InvalidRelException;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Replaces Calcite's aggregate by a {@link SieveAggregate}. An aggregate that stays Calcite's gets
 * an {@link ExactFunction} for each sum, so that none wraps around.
 *
 * <pre>
 * EnumerableAggregate(group=[{0}], SUM($1))   =&gt;   SieveAggregate(group=[{0}], SUM($1))
 * </pre>
 */
public final class AggregateRule extends RelRule<RuleConfig> {
  private AggregateRule(RuleConfig config) {
    super(config);
  }

  public static RelOptRule of(SieveConfig sieve) {
    return RuleConfig.matching(Aggregate.class, "SieveAggregateRule", sieve, AggregateRule::new)
        .toRule();
  }

  /**
   * The node that runs an aggregate over an Enumerable input. Returns null if Calcite's rules must
   * rewrite it first.
   */
  public static @Nullable RelNode implement(
      Aggregate aggregate, RelNode input, SieveConfig config) {
    if (SieveAggregate.reasonToDecline(aggregate, config) == null) {
      return SieveAggregate.replacing(aggregate, input, config.settings());
    }
    return calcites(aggregate, input);
  }

  /** Calcite's node, with exact sums. Returns null if that cannot run the aggregate as it is. */
  public static @Nullable RelNode calcites(Aggregate aggregate, RelNode input) {
    try {
      return new EnumerableAggregate(
          input.getCluster(),
          input.getCluster().traitSetOf(EnumerableConvention.INSTANCE),
          input,
          aggregate.getGroupSet(),
          aggregate.getGroupSets(),
          ExactFunction.callsOf(aggregate));
    } catch (InvalidRelException needsRewriting) {
      return null;
    }
  }

  /** Says why a finished plan's node stays Calcite's, if it is a grouping. */
  public static void noteDeclined(RelNode rel, SieveConfig config) {
    if (rel instanceof EnumerableAggregate aggregate) {
      String reason = SieveAggregate.reasonToDecline(aggregate, config);
      List<String> keys =
          Util.select(
              aggregate.getInput().getRowType().getFieldNames(), aggregate.getGroupSet().asList());
      PlanningContext.of(rel.getCluster())
          .decline("grouping by " + keys, requireNonNullElse(reason, "a later step made it"));
    }
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    Aggregate aggregate = call.rel(0);
    RelNode replacement = aggregate instanceof EnumerableRel ? replace(aggregate) : null;
    if (replacement != null) {
      call.transformTo(replacement);
    }
  }

  private @Nullable RelNode replace(Aggregate aggregate) {
    boolean runs = SieveAggregate.reasonToDecline(aggregate, config.sieve()) == null;
    if (aggregate instanceof SieveAggregate) {
      return runs ? null : implement(aggregate, aggregate.getInput(), config.sieve());
    } else if (runs && aggregate.getClass() == EnumerableAggregate.class) {
      return SieveAggregate.replacing(aggregate, aggregate.getInput(), config.sieve().settings());
    } else if (!(aggregate instanceof EnumerableAggregateBase)) {
      return null;
    }
    List<AggregateCall> calls = ExactFunction.callsOf(aggregate);
    return calls.equals(aggregate.getAggCallList())
        ? null
        : aggregate.copy(
            aggregate.getTraitSet(),
            aggregate.getInput(),
            aggregate.getGroupSet(),
            aggregate.getGroupSets(),
            calls);
  }
}
