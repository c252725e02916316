package dev.sieve.optimizer.workaround.planner;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.Variables;
import dev.sieve.logical.context.PlanningContext;
import dev.sieve.physical.scans.ColumnarScanRule;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.adapter.enumerable.EnumerableRules;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Minus;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.rules.CoreRules;

/** Calcite's rules that are withdrawn from the planner of a plan that they would fail on. */
@SuppressWarnings("ImmutableEnumChecker") // Neither the rules nor the tests hold state.
enum FaultyRule {
  /**
   * CALCITE-7779: a filter on a key that a grouping set leaves out is pushed beneath the aggregate,
   * since the rule compares output positions with input positions.
   */
  FILTER_ON_ROLLED_UP_KEY(
      rel -> rel instanceof Aggregate aggregate && !Aggregate.isSimple(aggregate),
      CoreRules.FILTER_AGGREGATE_TRANSPOSE),

  /**
   * The semi-join rules drop an aggregate whose columns are not used, even one without GROUP BY,
   * which has a row when its input has none.
   */
  UNUSED_TOTAL(
      rel ->
          rel instanceof Join
              && Nodes.any(
                  rel, below -> below instanceof Aggregate aggregate && aggregate.hasEmptyGroup()),
      CoreRules.PROJECT_TO_SEMI_JOIN,
      CoreRules.JOIN_TO_SEMI_JOIN),

  /**
   * Where this rule drops an outer join above VALUES, it folds the projection into them, gives a
   * physical node, and fails. The VALUES of an IN list are never on that side of a join.
   */
  PHYSICAL_VALUES(
      rel -> rel.getInputs().stream().anyMatch(Values.class::isInstance),
      CoreRules.JOIN_ON_UNIQUE_TO_SEMI_JOIN),

  /**
   * Once a group key is also the argument of a DISTINCT aggregate, removing the redundant aggregate
   * ties the planner's sets into a cycle, in which it merges projections for minutes.
   */
  AGGREGATE_CYCLE(
      rel -> rel instanceof Aggregate aggregate && aggregate.containsDistinctCall(),
      CoreRules.AGGREGATE_REMOVE),

  /**
   * A window's output may repeat a field name, which an aggregate that is merged onto it refuses.
   */
  WINDOW_FIELD_NAMES(
      rel ->
          rel instanceof Aggregate
              && Nodes.any(
                  rel, below -> below instanceof Project project && project.containsOver()),
      CoreRules.AGGREGATE_PROJECT_MERGE),

  /**
   * A correlated filter that always holds is declared equivalent to its input. Other users of that
   * input may then get the filter, where its variable is not set.
   */
  NEEDLESS_VARIABLE(
      rel -> rel instanceof Filter && !Variables.directlyIn(Nodes.expressions(rel)).isEmpty(),
      CoreRules.FILTER_REDUCE_EXPRESSIONS),

  /**
   * {@code (a EXCEPT ALL b) EXCEPT c} becomes one EXCEPT, which drops a row that b has fewer times
   * than a.
   */
  MIXED_EXCEPT(rel -> rel instanceof Minus minus && minus.all, CoreRules.MINUS_MERGE),

  /** A limit goes to each input of a UNION, and is used up there by rows that repeat. */
  LIMIT_BEFORE_DISTINCT(
      rel ->
          Nodes.isLimit(rel) && Nodes.any(rel, below -> below instanceof Union union && !union.all),
      EnumerableRules.ENUMERABLE_MERGE_UNION_RULE),

  /** These drop a projection, so that a grouping or a sort would box every column of the table. */
  WIDER_SCAN(
      ColumnarScanRule::appliesTo,
      CoreRules.AGGREGATE_PROJECT_MERGE,
      CoreRules.SORT_PROJECT_TRANSPOSE);

  private final Predicate<RelNode> trigger;
  private final List<RelOptRule> rules;

  FaultyRule(Predicate<RelNode> trigger, RelOptRule... rules) {
    this.trigger = trigger;
    this.rules = List.of(rules);
  }

  void avoid(RelNode plan, PlanningContext context) {
    if (Nodes.any(plan, trigger)) {
      rules.forEach(context::withdrawRule);
    }
  }
}
