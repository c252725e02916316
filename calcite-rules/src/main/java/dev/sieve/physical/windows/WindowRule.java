package dev.sieve.physical.windows;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveConfig;
import dev.sieve.logical.context.PlanningContext;
import dev.sieve.logical.context.RuleConfig;
import dev.sieve.physical.aggregates.ExactFunction;
import dev.sieve.physical.aggregates.Formulas;
import java.util.List;
import java.util.Set;
import org.apache.calcite.adapter.enumerable.EnumerableCalc;
import org.apache.calcite.adapter.enumerable.EnumerableRules;
import org.apache.calcite.adapter.enumerable.EnumerableWindow;
import org.apache.calcite.adapter.enumerable.RexImpTable;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.convert.ConverterRule;
import org.apache.calcite.rel.core.Window;
import org.apache.calcite.rel.logical.LogicalWindow;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * Replaces Calcite's window by a {@link SieveWindow}. One that stays Calcite's gets an {@link
 * ExactFunction} for each sum, so that none wraps around.
 *
 * <pre>
 * EnumerableWindow(partition {0} aggs [SUM($1)])   =&gt;   SieveWindow(partition {0} aggs [SUM($1)])
 * </pre>
 */
public final class WindowRule extends RelRule<RuleConfig> {
  private WindowRule(RuleConfig config) {
    super(config);
  }

  public static RelOptRule of(SieveConfig sieve) {
    return RuleConfig.matching(EnumerableWindow.class, "SieveWindowRule", sieve, WindowRule::new)
        .toRule();
  }

  /**
   * Sieve's node for a window of any convention, over a physical input.
   *
   * @return null if the window must stay Calcite's
   */
  public static @Nullable RelNode implement(Window window, RelNode input, SieveConfig sieve) {
    return SieveWindow.reasonToDecline(window) == null
        ? SieveWindow.over(window, input, sieve.settings())
        : null;
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    Window window = call.rel(0);
    String reason = SieveWindow.reasonToDecline(window);
    if (reason != null) {
      PlanningContext.of(window.getCluster()).decline("window", reason);
      window.groups.forEach(group -> refuseWrongAnswers(group, reason));
    }
    RelNode replacement =
        reason == null
            ? SieveWindow.replacing(window, config.sieve().settings())
            : withExactSums(window);
    if (replacement != null) {
      call.transformTo(replacement);
    }
  }

  private static void refuseWrongAnswers(Window.Group group, String reason) {
    boolean wrong =
        group.exclude != RexWindowExclusion.EXCLUDE_NO_OTHER
            || (!group.isRows
                && (group.lowerBound.getOffset() != null || group.upperBound.getOffset() != null)
                && group.orderKeys.getFieldCollations().stream()
                    .anyMatch(key -> key.direction.isDescending()))
            || group.aggCalls.stream()
                .anyMatch(
                    call ->
                        call.distinct
                            || call.ignoreNulls
                            || call.isA(Set.of(SqlKind.NTILE, SqlKind.NTH_VALUE)));
    if (group.aggCalls.stream()
        .anyMatch(
            call ->
                !Formulas.isReducible(call.op)
                    && RexImpTable.INSTANCE.get((SqlAggFunction) call.op, true) == null)) {
      throw new UnsupportedOperationException(reason + ", and nor does Calcite");
    } else if (wrong) {
      throw new UnsupportedOperationException(
          reason
              + ", and Calcite's window gets DISTINCT, IGNORE NULLS, EXCLUDE, NTILE, NTH_VALUE and a descending RANGE wrong. Compute those in a derived table");
    }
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
