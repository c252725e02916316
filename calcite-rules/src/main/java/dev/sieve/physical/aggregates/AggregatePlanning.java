package dev.sieve.physical.aggregates;

import dev.sieve.SieveConfig;
import dev.sieve.codegen.SieveRel;
import dev.sieve.logical.PlanOwnership;
import dev.sieve.logical.context.PlanningContext;
import dev.sieve.logical.context.Plans;
import dev.sieve.logical.context.RuleConfig;
import java.util.function.Predicate;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRules;
import org.apache.calcite.adapter.enumerable.EnumerableTableScan;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.rel.rules.PruneEmptyRules;
import org.apache.calcite.tools.RelBuilder;

/**
 * Takes aggregates through Calcite's planner whole. Left alone, it reduces AVG and the variances to
 * sums in the argument's type, which overflow, expands DISTINCT into two groupings, and drops the
 * grand total of an input that it knows to be empty.
 *
 * <p>Many adapters take an average only as its sums. So the reduction stays where there is an
 * adapter, but it makes a {@link ReducedAggregate}, which only an adapter can implement.
 */
public final class AggregatePlanning {
  private static final RelOptRule REDUCE_FOR_ADAPTERS =
      CoreRules.AGGREGATE_REDUCE_FUNCTIONS
          .config
          .withRelBuilderFactory(
              RelBuilder.proto((RelFactories.AggregateFactory) ReducedAggregate::new))
          .withDescription("SieveReduceForAdaptersRule")
          .toRule();

  private static final RelOptRule REDUCE_INEXACT =
      restricted(CoreRules.AGGREGATE_REDUCE_FUNCTIONS, AggregatePlanning::needsReduction);

  /** Calcite's own would rebuild a reduced aggregate as one that it can run. */
  private static final RelOptRule CASE_TO_FILTER =
      CoreRules.AGGREGATE_CASE_TO_FILTER
          .config
          .withOperandSupplier(
              b ->
                  b.operand(LogicalAggregate.class)
                      .oneInput(input -> input.operand(Project.class).anyInputs()))
          .toRule();

  /** Calcite's own waits until sums and averages have been reduced. */
  private static final RelOptRule EXPAND_WITHIN_DISTINCT =
      restricted(
          CoreRules.AGGREGATE_EXPAND_WITHIN_DISTINCT,
          aggregate ->
              Aggregate.isSimple(aggregate)
                  && aggregate.getAggCallList().stream()
                      .anyMatch(call -> call.distinctKeys != null));

  private static final RelOptRule PRUNE_EMPTY =
      ((RelRule<?>) PruneEmptyRules.AGGREGATE_INSTANCE)
          .config
          .withOperandSupplier(
              b ->
                  b.operand(Aggregate.class)
                      .predicate(aggregate -> !aggregate.hasEmptyGroup())
                      .oneInput(
                          input ->
                              input.operand(Values.class).predicate(Values::isEmpty).noInputs()))
          .toRule();

  private AggregatePlanning() {}

  /** Changes the planner's rules for one statement. */
  public static void prepare(RelNode plan, SieveConfig config) {
    boolean subQueries = Plans.anyNode(plan, Plans::hasSubQuery);
    if (!(subQueries || Plans.anyNode(plan, Aggregate.class::isInstance))
        || !plan.getCluster()
            .getPlanner()
            .getRules()
            .contains(EnumerableRules.ENUMERABLE_AGGREGATE_RULE)) {
      return;
    }
    PlanningContext context = PlanningContext.of(plan.getCluster());
    boolean adapters = subQueries || Plans.anyNode(plan, AggregatePlanning::isAdapters);
    boolean views = PlanOwnership.mayUseView(plan);
    context.lendRule(
        RuleConfig.matching(
                LogicalAggregate.class, "SieveWholeAggregateRule", config, WholeAggregateRule::new)
            .toRule());
    if (replace(context, CoreRules.AGGREGATE_REDUCE_FUNCTIONS, REDUCE_INEXACT) && adapters) {
      context.lendRule(REDUCE_FOR_ADAPTERS);
      replace(context, CoreRules.AGGREGATE_CASE_TO_FILTER, CASE_TO_FILTER);
    }
    replace(context, CoreRules.AGGREGATE_EXPAND_WITHIN_DISTINCT, EXPAND_WITHIN_DISTINCT);
    replace(context, PruneEmptyRules.AGGREGATE_INSTANCE, PRUNE_EMPTY);
    replace(
        context,
        CoreRules.AGGREGATE_EXPAND_DISTINCT_AGGREGATES,
        restricted(
            CoreRules.AGGREGATE_EXPAND_DISTINCT_AGGREGATES,
            aggregate ->
                ((adapters || views)
                        && Aggregate.isSimple(aggregate)
                        && !SieveAggregate.needsSieve(aggregate))
                    || SieveAggregate.reasonToDecline(aggregate, config) != null));
  }

  /** Implements the aggregates that Calcite's rule refuses until they are reduced or expanded. */
  private static final class WholeAggregateRule extends RelRule<RuleConfig> {
    WholeAggregateRule(RuleConfig config) {
      super(config);
    }

    /**
     * For its cost, the node is Sieve's even if {@link AggregateRule} will hand it back to Calcite.
     */
    @Override
    public void onMatch(RelOptRuleCall call) {
      Aggregate aggregate = call.rel(0);
      if (!SieveAggregate.needsSieve(aggregate)
          && aggregate.getAggCallList().stream()
              .noneMatch(
                  each -> each.isDistinct() || Formulas.isReducible(each.getAggregation()))) {
        return;
      }
      RelNode input =
          convert(
              call.getPlanner(),
              aggregate.getInput(),
              aggregate.getCluster().traitSetOf(EnumerableConvention.INSTANCE));
      if (AggregateRule.implement(aggregate, input, config.sieve()) != null) {
        call.transformTo(SieveAggregate.replacing(aggregate, input, config.sieve().settings()));
      }
    }
  }

  /** Whether an average or the like has no exact stand-in, as one of ANY values has not. */
  private static boolean needsReduction(Aggregate aggregate) {
    return ExactFunction.callsOf(aggregate).stream()
        .anyMatch(call -> Formulas.isReducible(call.getAggregation()));
  }

  private static boolean isAdapters(RelNode rel) {
    return rel.getInputs().isEmpty()
        && !(rel instanceof LogicalTableScan
            || rel instanceof EnumerableTableScan
            || rel instanceof Values
            || rel instanceof SieveRel);
  }

  private static RelOptRule restricted(RelRule<?> rule, Predicate<Aggregate> test) {
    return rule.config
        .withOperandSupplier(b -> b.operand(LogicalAggregate.class).predicate(test).anyInputs())
        .toRule();
  }

  /** Returns whether the planner had the rule. */
  private static boolean replace(PlanningContext context, RelOptRule stock, RelOptRule own) {
    boolean had = context.withdrawRule(stock);
    if (had) {
      context.lendRule(own);
    }
    return had;
  }
}
