package dev.sieve.physical.rule;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sieve.SieveConfig;
import dev.sieve.aggregate.ExactFunction;
import dev.sieve.physical.SieveAggregate;
import dev.sieve.plan.PlanningContext;
import dev.sieve.plan.RuleConfig;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableAggregate;
import org.apache.calcite.adapter.enumerable.EnumerableAggregateBase;
import org.apache.calcite.adapter.enumerable.EnumerableCalc;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRules;
import org.apache.calcite.adapter.enumerable.EnumerableWindow;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.InvalidRelException;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.convert.ConverterRule;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Window;
import org.apache.calcite.rel.logical.LogicalWindow;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Replaces Calcite's aggregate by a {@link SieveAggregate}. An aggregate that stays Calcite's, and
 * any window, gets an {@link ExactFunction} for each sum, so that none wraps around.
 *
 * <pre>
 * EnumerableAggregate(group=[{0}], SUM($1))   =&gt;   SieveAggregate(group=[{0}], SUM($1))
 * </pre>
 */
public final class AggregateRule extends RelRule<RuleConfig> {
  private AggregateRule(RuleConfig config) {
    super(config);
  }

  static RelOptRule of(SieveConfig sieve) {
    return RuleConfig.matching(SingleRel.class, "SieveAggregateRule", sieve, AggregateRule::new)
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
  static void noteDeclined(RelNode rel, SieveConfig config) {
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
    RelNode rel = call.rel(0);
    RelNode replacement = null;
    if (rel instanceof EnumerableWindow window) {
      replacement = withExactSums(window);
    } else if (rel instanceof Aggregate aggregate && rel instanceof EnumerableRel) {
      replacement = replace(aggregate);
    }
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

  /** Only Calcite's rule can make its window. */
  private static @Nullable RelNode withExactSums(Window window) {
    List<Window.Group> groups = ExactFunction.groupsOf(window);
    if (groups == null) {
      return null;
    }
    // The rule fails on an input with several collations, so it is shown one with none.
    RelNode input = window.getInput();
    RelNode plain =
        new EnumerableCalc(
            input.getCluster(),
            input.getTraitSet().simplify(),
            input,
            RexProgram.createIdentity(input.getRowType()));
    RelNode exact =
        LogicalWindow.create(
            window.getTraitSet(),
            window.getHints(),
            plain,
            window.constants,
            window.getRowType(),
            groups);
    return requireNonNull(((ConverterRule) EnumerableRules.ENUMERABLE_WINDOW_RULE).convert(exact))
        .copy(window.getTraitSet(), List.of(input));
  }
}
