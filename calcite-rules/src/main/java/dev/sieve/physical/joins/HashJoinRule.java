package dev.sieve.physical.joins;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveConfig;
import dev.sieve.codegen.SieveRel;
import dev.sieve.logical.context.PlanningContext;
import dev.sieve.logical.context.RuleConfig;
import dev.sieve.scalar.FunctionTable;
import org.apache.calcite.adapter.enumerable.EnumerableHashJoin;
import org.apache.calcite.adapter.enumerable.EnumerableMergeJoin;
import org.apache.calcite.adapter.enumerable.EnumerableNestedLoopJoin;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Turns an Enumerable hash, merge or nested-loop join into a {@link SieveHashJoin}.
 *
 * <p>It takes every nested loop, because Calcite's reads its right input again for each left row.
 * It leaves a hash join whose keys Sieve cannot hash, and a merge join whose inputs come sorted. It
 * never leaves an anti join to the merge join, which drops left rows whose key is NULL, nor a mark
 * join to Calcite, whose NULLs leak from one correlation group to another.
 */
public final class HashJoinRule extends RelRule<RuleConfig> {
  private HashJoinRule(RuleConfig config) {
    super(config);
  }

  public static RelOptRule of(SieveConfig sieve) {
    return RuleConfig.matching(Join.class, "SieveHashJoinRule", sieve, HashJoinRule::new).toRule();
  }

  /**
   * Sieve's node for a join of any convention, over physical inputs.
   *
   * @return null if the join is better left to Calcite
   */
  public static @Nullable RelNode implement(
      Join join, RelNode left, RelNode right, SieveConfig sieve) {
    if (SieveHashJoin.typeOf(join.getJoinType()).isEmpty()) {
      return null;
    }
    SieveHashJoin own = SieveHashJoin.over(join, left, right, sieve.settings());
    return reasonToLeave(own, sieve) == null ? own : null;
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    Join join = call.rel(0);
    if (isCalcites(join) && reasonToLeave(join, config.sieve()) == null) {
      call.transformTo(SieveHashJoin.replacing(join, config.sieve().settings()));
    }
  }

  /** Says, for each join that a finished plan leaves to Calcite, why. */
  public static void noteDeclined(RelNode plan, SieveConfig sieve) {
    if (plan instanceof Join join && isCalcites(join)) {
      PlanningContext.of(plan.getCluster())
          .decline("join on " + join.getCondition(), requireNonNull(reasonToLeave(join, sieve)));
    }
    plan.getInputs().forEach(input -> noteDeclined(input, sieve));
  }

  private static boolean isCalcites(Join join) {
    return (join instanceof EnumerableHashJoin
            || join instanceof EnumerableMergeJoin
            || join instanceof EnumerableNestedLoopJoin)
        && !(join instanceof SieveRel)
        && SieveHashJoin.typeOf(join.getJoinType()).isPresent();
  }

  private static @Nullable String reasonToLeave(Join join, SieveConfig sieve) {
    if (FunctionTable.needsSieve(join.getCondition())) {
      return null;
    }
    JoinCondition condition = JoinCondition.of(join);
    if (!sieve.joins()) {
      // Calcite tells apart keys that Sieve's groupings have merged, such as 0.0 and -0.0. Its
      // nested loop keeps the unmatched right rows in a set, and so loses repeated ones.
      boolean losesRows =
          join.getJoinType().generatesNullsOnLeft() && join instanceof EnumerableNestedLoopJoin;
      return SortedInputs.hasPlainKeys(condition) && !losesRows ? "sieve.joins is false" : null;
    }
    JoinRelType type = join.getJoinType();
    if (type == JoinRelType.LEFT_MARK
        || (type == JoinRelType.ANTI && join instanceof EnumerableMergeJoin)) {
      return null;
    }
    if (condition.keys().isEmpty()) {
      return join.analyzeCondition().leftKeys.isEmpty() || join instanceof EnumerableNestedLoopJoin
          ? reasonToLeaveLoop(join)
          : "Sieve does not hash keys of this type";
    }
    if (join instanceof EnumerableMergeJoin && SortedInputs.canMerge(join, condition)) {
      return "its inputs are already sorted, so a merge join needs no memory";
    }
    return null;
  }

  /**
   * Calcite's loop keeps no value of an inner or left join, so it is right even if a table reuses
   * its objects.
   */
  private static @Nullable String reasonToLeaveLoop(Join join) {
    RelNode right = join.getRight();
    JoinRelType type = join.getJoinType();
    return !type.projectsRight()
            || type.generatesNullsOnLeft()
            || JoinSources.isKeepable(
                right, ImmutableBitSet.range(right.getRowType().getFieldCount()))
        ? null
        : "its right input has values that cannot be copied";
  }
}
