package dev.sieve.optimizer.lists;

import dev.sieve.SieveConfig;
import dev.sieve.codegen.SieveRel;
import dev.sieve.logical.context.RuleConfig;
import dev.sieve.logical.list.ListOperator;
import dev.sieve.physical.SieveCalc;
import dev.sieve.physical.joins.JoinCondition;
import dev.sieve.physical.joins.SieveHashJoin;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableCalc;
import org.apache.calcite.adapter.enumerable.EnumerableFilter;
import org.apache.calcite.adapter.enumerable.EnumerableHashJoin;
import org.apache.calcite.adapter.enumerable.EnumerableInterpreter;
import org.apache.calcite.adapter.enumerable.EnumerableMergeJoin;
import org.apache.calcite.adapter.enumerable.EnumerableNestedLoopJoin;
import org.apache.calcite.adapter.enumerable.EnumerableProject;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.interpreter.Bindables;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLocalRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgram;
import org.jspecify.annotations.Nullable;

/**
 * Runs the lists of an Enumerable node on sets.
 *
 * <pre>{@code
 * Calc(x IN (1, 2) AND y > 0, projects)  ->  SieveCalc(y > 0, projects)
 *                                              SieveFilter(x IN (1, 2))
 * }</pre>
 *
 * <p>A list elsewhere than in a filter stays where it is, and its node becomes one of Sieve's.
 */
final class ListFilterRule extends RelRule<RuleConfig> {
  private ListFilterRule(RuleConfig config) {
    super(config);
  }

  static RelOptRule of(SieveConfig sieve) {
    return RuleConfig.matching(EnumerableRel.class, "SieveListRule", sieve, ListFilterRule::new)
        .toRule();
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    RelNode rewritten = rewrite(call.rel(0), config.sieve());
    if (rewritten != null) {
      call.transformTo(rewritten);
    }
  }

  /** Returns null if the node has no list, or is not of a kind that Sieve has a twin for. */
  static @Nullable RelNode rewrite(RelNode rel, SieveConfig config) {
    if (rel instanceof Calc calc && (rel instanceof EnumerableCalc || rel instanceof SieveCalc)) {
      RexProgram program = calc.getProgram();
      if (!ListFinder.mayFindIn(program)) {
        return null;
      }
      RexLocalRef condition = program.getCondition();
      return rewrite(
          calc,
          condition == null ? null : program.expandLocalRef(condition),
          program.expandList(program.getProjectList()),
          config);
    } else if (rel instanceof EnumerableFilter filter) {
      RexBuilder rex = rel.getCluster().getRexBuilder();
      return rewrite(filter, filter.getCondition(), rex.identityProjects(rel.getRowType()), config);
    } else if (rel instanceof EnumerableProject project && !project.containsOver()) {
      return rewrite(project, null, project.getProjects(), config);
    } else if (rel instanceof Join join) {
      return rewriteJoin(join, config);
    } else if (rel instanceof EnumerableInterpreter interpreter
        && interpreter.getInput().stripped() instanceof Bindables.BindableTableScan scan) {
      return OfferedScans.withLists(interpreter, scan, config);
    }
    return null;
  }

  private static @Nullable RelNode rewrite(
      SingleRel rel,
      @Nullable RexNode oldCondition,
      List<? extends RexNode> oldProjects,
      SieveConfig config) {
    ListFinder finder = new ListFinder(rel.getCluster(), config);
    RexNode condition = oldCondition == null ? null : oldCondition.accept(finder);
    List<RexNode> projects = finder.visitList(oldProjects);
    boolean filters = condition != null && ListOperator.isIn(condition);
    boolean done = rel instanceof SieveRel && projects.equals(oldProjects);
    return filters || (!done && projects.stream().anyMatch(ListOperator::isIn))
        ? FilterChain.build(rel, rel.getInput(), condition, projects, config.settings())
        : null;
  }

  private static @Nullable RelNode rewriteJoin(Join join, SieveConfig config) {
    boolean hashed = join instanceof EnumerableHashJoin || join instanceof EnumerableMergeJoin;
    if (!(hashed || join instanceof EnumerableNestedLoopJoin || join instanceof SieveHashJoin)
        || SieveHashJoin.typeOf(join.getJoinType()).isEmpty()) {
      return null;
    }
    RexNode old = join.getCondition();
    RexNode condition = old.accept(new ListFinder(join.getCluster(), config));
    if (!ListOperator.isIn(condition) || (join instanceof SieveRel && condition.equals(old))) {
      return null;
    }
    // A few comparisons are no reason to take over a join that Sieve would otherwise leave.
    if (!ListOperator.isIn(old)
        && (!config.joins() || (hashed && JoinCondition.of(join).keys().isEmpty()))) {
      return null;
    }

    Join copy =
        join.copy(
            join.getTraitSet(),
            condition,
            join.getLeft(),
            join.getRight(),
            join.getJoinType(),
            join.isSemiJoinDone());
    return copy instanceof SieveRel ? copy : SieveHashJoin.replacing(copy, config.settings());
  }
}
