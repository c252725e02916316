package dev.sieve.physical.rule;

import static java.util.Objects.requireNonNullElse;

import dev.sieve.SieveConfig;
import dev.sieve.codegen.SieveRel;
import dev.sieve.logical.Spool;
import dev.sieve.logical.Variables;
import dev.sieve.logical.context.RuleConfig;
import dev.sieve.physical.SieveCalc;
import dev.sieve.physical.SieveSpool;
import dev.sieve.physical.joins.SieveHashJoin;
import dev.sieve.physical.sets.SetOperationRule;
import dev.sieve.physical.sets.SieveUnion;
import dev.sieve.physical.unnest.LateralUnnest;
import dev.sieve.runtime.Settings;
import dev.sieve.scalar.Fallibility;
import dev.sieve.scalar.FunctionTable;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableCalc;
import org.apache.calcite.adapter.enumerable.EnumerableCorrelate;
import org.apache.calcite.adapter.enumerable.EnumerableLimit;
import org.apache.calcite.adapter.enumerable.EnumerableNestedLoopJoin;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.plan.hep.HepRelVertex;
import org.apache.calcite.plan.volcano.RelSubset;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexLocalRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * Keeps data in batches around Sieve's nodes, by replacing their neighbours: a Calc above or below
 * by a {@link SieveCalc}, a UNION ALL below by a {@link SieveUnion}, and a nested-loop join below,
 * or above a grouping, by a {@link SieveHashJoin} without keys.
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
    if (rel instanceof EnumerableLimit limit) {
      return hasLongCount(limit);
    }
    return rel instanceof EnumerableCalc calc
        && calc.getProgram().getExprList().stream()
            .anyMatch(part -> FunctionTable.needsSieve(part) || isGuarded(part, calc.getProgram()));
  }

  /** Calcite's code may evaluate all operands of AND and OR, whatever the first ones say. */
  private static boolean isGuarded(RexNode part, RexProgram program) {
    return part instanceof RexCall call
        && (call.isA(SqlKind.AND) || call.isA(SqlKind.OR))
        && call.operands.stream()
            .skip(1)
            .anyMatch(
                operand ->
                    operand instanceof RexLocalRef local
                        && Fallibility.of(program.expandLocalRef(local)) == Fallibility.KNOWN);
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
    if (rel instanceof EnumerableCorrelate join && join.getLeft().stripped() instanceof SieveRel) {
      return LateralUnnest.implement(join, join::getLeft, config.sieve());
    }
    if (rel instanceof EnumerableNestedLoopJoin loops
        && !(loops.getRight() instanceof RelSubset)
        && groups(loops.getRight())) {
      return readingRightOnce(loops);
    }
    return null;
  }

  /** Calcite's limit counts in an {@code int}. */
  private static boolean hasLongCount(EnumerableLimit limit) {
    return limit.fetch instanceof RexLiteral count
        && RexLiteral.bigDecimalValue(count).doubleValue() > Integer.MAX_VALUE;
  }

  private @Nullable RelNode withBatchInputs(RelNode rel) {
    List<RelNode> inputs =
        rel.getInputs().stream()
            .map(input -> input instanceof RelSubset ? input : batchInput(input))
            .toList();
    return inputs.equals(rel.getInputs()) ? null : rel.copy(rel.getTraitSet(), inputs);
  }

  private RelNode batchInput(RelNode input) {
    RelNode node = input.stripped();
    RelNode twin = null;
    if (node instanceof EnumerableCalc calc) {
      twin = twin(calc);
    } else if (node instanceof EnumerableCorrelate join) {
      twin = LateralUnnest.implement(join, () -> batchInput(join.getLeft()), config.sieve());
    } else if (node instanceof SetOp operation) {
      twin = SetOperationRule.replace(operation, config.sieve());
    } else if (node instanceof EnumerableNestedLoopJoin loops
        && loops.getJoinType() == JoinRelType.INNER
        && config.sieve().joins()) {
      twin = SieveHashJoin.replacing(loops, config.sieve().settings());
    }
    return twin == null ? input : requireNonNullElse(withBatchInputs(twin), twin);
  }

  /**
   * Calcite's nested loop reads its right input for each left row, and a grouping would run again.
   */
  private @Nullable RelNode readingRightOnce(Join loops) {
    Settings settings = config.sieve().settings();
    if (config.sieve().joins() && SieveHashJoin.typeOf(loops.getJoinType()).isPresent()) {
      return SieveHashJoin.replacing(loops, settings);
    }
    RelNode right = loops.getRight();
    return right instanceof HepRelVertex || !Variables.isClosed(right)
        ? null
        : loops.copy(
            loops.getTraitSet(),
            List.of(
                loops.getLeft(),
                new SieveSpool(
                    right.getTraitSet(), right, Spool.Name.next(loops.getCluster()), settings)));
  }

  /** Whether reading a node again would run one of Sieve's groupings again. */
  private static boolean groups(RelNode rel) {
    RelNode node = rel.stripped();
    if (node instanceof SieveRel && (node instanceof Aggregate || node instanceof SetOp)) {
      return true;
    }
    return node instanceof EnumerableRel
        && !(node instanceof SieveSpool)
        && node.getInputs().stream()
            .anyMatch(input -> !(input instanceof RelSubset) && groups(input));
  }

  private RelNode twin(Calc calc) {
    return new SieveCalc(
        calc.getTraitSet(), calc.getInput(), calc.getProgram(), config.sieve().settings());
  }

  private static boolean readsBatches(SingleRel rel) {
    return rel.getInput().stripped() instanceof SieveRel;
  }
}
