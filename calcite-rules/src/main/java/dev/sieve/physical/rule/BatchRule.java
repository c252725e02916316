package dev.sieve.physical.rule;

import dev.sieve.SieveConfig;
import dev.sieve.codegen.EarlyStop;
import dev.sieve.codegen.RuntimeCall;
import dev.sieve.codegen.SieveRel;
import dev.sieve.physical.SieveAggregate;
import dev.sieve.physical.SieveCalc;
import dev.sieve.physical.SieveHashJoin;
import dev.sieve.physical.SieveLimit;
import dev.sieve.plan.RuleConfig;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableAggregate;
import org.apache.calcite.adapter.enumerable.EnumerableCalc;
import org.apache.calcite.adapter.enumerable.EnumerableLimit;
import org.apache.calcite.adapter.enumerable.EnumerableNestedLoopJoin;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.plan.hep.HepRelVertex;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.JoinRelType;
import org.jspecify.annotations.Nullable;

/**
 * Keeps data in batches around Sieve's filters and joins, by replacing their neighbours: a Calc
 * above or below by a {@link SieveCalc}, an ungrouped aggregate above by a {@link SieveAggregate},
 * a limit above by a {@link SieveLimit}, and an inner nested-loop join below a join by a {@link
 * SieveHashJoin} without keys.
 */
public final class BatchRule extends RelRule<RuleConfig> {
  private BatchRule(RuleConfig config) {
    super(config);
  }

  public static RelOptRule of(SieveConfig sieve) {
    return RuleConfig.matching(EnumerableRel.class, "SieveBatchRule", sieve, BatchRule::new)
        .toRule();
  }

  /** Whether a node has an expression that only one of Sieve's nodes can run. */
  static boolean needsSieve(RelNode rel) {
    return rel instanceof EnumerableCalc calc
        && calc.getProgram().getExprList().stream().anyMatch(RuntimeCall::isIn);
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    RelNode rel = call.rel(0);
    RelNode replacement = rel instanceof SieveRel ? withBatchInputs(rel) : onBatches(rel);
    if (replacement != null) {
      call.transformTo(replacement);
    }
  }

  private @Nullable RelNode onBatches(RelNode rel) {
    if (rel instanceof EnumerableCalc calc && (readsBatches(calc) || needsSieve(calc))) {
      return twin(calc);
    }
    if (rel instanceof EnumerableAggregate aggregate
        && readsBatches(aggregate)
        && SieveAggregate.supports(aggregate)) {
      return new SieveAggregate(
          rel.getTraitSet(),
          aggregate.getInput(),
          aggregate.getAggCallList(),
          config.sieve().settings());
    }
    if (rel instanceof EnumerableLimit limit
        && !(rel instanceof SieveLimit)
        && limit.fetch != null
        && !EarlyStop.fragmentsFeeding(limit.getInput()).isEmpty()) {
      return new SieveLimit(rel.getTraitSet(), limit.getInput(), limit.offset, limit.fetch);
    }
    return null;
  }

  private @Nullable RelNode withBatchInputs(RelNode rel) {
    List<RelNode> inputs =
        rel.getInputs().stream()
            .map(input -> input instanceof HepRelVertex ? batchInput(input, rel) : input)
            .toList();
    return inputs.equals(rel.getInputs()) ? null : rel.copy(rel.getTraitSet(), inputs);
  }

  private RelNode batchInput(RelNode input, RelNode parent) {
    if (input.stripped() instanceof EnumerableCalc calc) {
      return twin(calc);
    }
    // Calcite's join order often puts a cross product under a hash join.
    if (parent instanceof SieveHashJoin && config.sieve().joins()) {
      RelNode below =
          input.stripped() instanceof Calc calc ? calc.getInput().stripped() : input.stripped();
      if (below instanceof EnumerableNestedLoopJoin loops
          && loops.getJoinType() == JoinRelType.INNER) {
        RelNode join = SieveHashJoin.replacing(loops, config.sieve().settings());
        return input.stripped() instanceof Calc calc
            ? calc.copy(calc.getTraitSet(), List.of(join))
            : join;
      }
    }
    return input;
  }

  private RelNode twin(Calc calc) {
    return new SieveCalc(
        calc.getTraitSet(), calc.getInput(), calc.getProgram(), config.sieve().settings());
  }

  private static boolean readsBatches(SingleRel rel) {
    return rel.getInput().stripped() instanceof SieveRel;
  }
}
