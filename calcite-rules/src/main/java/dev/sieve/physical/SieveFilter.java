package dev.sieve.physical;

import dev.sieve.codegen.Codegen;
import dev.sieve.codegen.SieveRel;
import dev.sieve.codegen.expr.ExpressionCompiler;
import dev.sieve.logical.list.ListTerms;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.branch.FilterOperator;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.scan.skip.ConditionPushdown;
import dev.sieve.scalar.Fallibility;
import org.apache.calcite.plan.RelOptCost;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlExplainLevel;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Keeps the rows that pass one predicate: an IN list, or a combination that has lists in it. */
public final class SieveFilter extends Filter implements SieveRel {
  private final Settings settings;

  public SieveFilter(RelTraitSet traits, RelNode input, RexNode condition, Settings settings) {
    super(input.getCluster(), traits, input, condition);
    this.settings = settings;
  }

  @Override
  public SieveFilter copy(RelTraitSet traits, RelNode newInput, RexNode newCondition) {
    return new SieveFilter(traits, newInput, newCondition, settings);
  }

  @Override
  public Settings settings() {
    return settings;
  }

  /** Low enough that a chain of these beats the one filter that it replaces. */
  @Override
  public @Nullable RelOptCost computeSelfCost(RelOptPlanner planner, RelMetadataQuery mq) {
    RelOptCost stock = super.computeSelfCost(planner, mq);
    return stock == null ? null : stock.multiplyBy(0.1);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    // A shortened list does not tell two nodes apart.
    return writer.getDetailLevel() == SqlExplainLevel.DIGEST_ATTRIBUTES
        ? super.explainTerms(writer)
        : ListTerms.explain(writer.input("input", getInput()), condition);
  }

  @Override
  public boolean deepEquals(@Nullable Object other) {
    return deepEquals0(other);
  }

  @Override
  public int deepHashCode() {
    return deepHashCode0();
  }

  @Override
  public Operator implementBatches(Codegen codegen, ImmutableBitSet needed) {
    return operator(codegen, getInput(), condition, needed);
  }

  /** Makes the operator that tests an input's rows, and gives at least the needed columns. */
  static Operator operator(Codegen codegen, RelNode input, RexNode test, ImmutableBitSet needed) {
    Operator rows = codegen.input(input, needed.union(RelOptUtil.InputFinder.bits(test)));
    Condition condition = new ExpressionCompiler(codegen).condition(input.getRowType(), test);
    return new FilterOperator(
        ConditionPushdown.into(rows, condition), condition, Fallibility.isHarmless(test));
  }
}
