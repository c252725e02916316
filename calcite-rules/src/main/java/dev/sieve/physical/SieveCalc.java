package dev.sieve.physical;

import dev.sieve.codegen.Codegen;
import dev.sieve.codegen.SieveRel;
import dev.sieve.codegen.expr.ExpressionCompiler;
import dev.sieve.logical.context.Orders;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.pipeline.Operator;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableCalc;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.plan.RelOptCost;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelCollationTraitDef;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rex.RexLocalRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** A Calc on batches, so that the nodes above and below it need not make rows. */
public final class SieveCalc extends Calc implements SieveRel {
  private final Settings settings;

  public SieveCalc(RelTraitSet traits, RelNode input, RexProgram program, Settings settings) {
    super(input.getCluster(), traits, List.of(), input, program);
    this.settings = settings;
  }

  /** A Calc that is Sieve's if its input is, and otherwise Calcite's. */
  public static EnumerableRel orCalcites(RelNode input, RexProgram program) {
    return input instanceof SieveRel sieve
        ? create(input, program, sieve.settings())
        : EnumerableCalc.create(input, program);
  }

  public static SieveCalc create(RelNode input, RexProgram program, Settings settings) {
    return new SieveCalc(traitsOf(input, program), input, program, settings);
  }

  /** They promise the input's order only for the columns that pass unchanged. */
  public static RelTraitSet traitsOf(RelNode input, RexProgram program) {
    return input
        .getCluster()
        .traitSetOf(EnumerableConvention.INSTANCE)
        .replaceIfs(
            RelCollationTraitDef.INSTANCE,
            () -> program.getCollations(Orders.of(input.getTraitSet())));
  }

  @Override
  public SieveCalc copy(RelTraitSet traits, RelNode newInput, RexProgram newProgram) {
    return new SieveCalc(traits, newInput, newProgram, settings);
  }

  @Override
  public Settings settings() {
    return settings;
  }

  @Override
  public @Nullable RelOptCost computeSelfCost(RelOptPlanner planner, RelMetadataQuery mq) {
    RelOptCost stock = super.computeSelfCost(planner, mq);
    return stock == null ? null : stock.multiplyBy(0.5);
  }

  /** At the top of a fragment, a host's function is called as each output row is made. */
  @Override
  public Result implement(EnumerableRelImplementor implementor, Prefer pref) {
    Codegen codegen = new Codegen(implementor, this);
    List<RexNode> projects = projects();
    if (projects.stream().noneMatch(ExpressionCompiler::prefersRowByRow)
        || !projects.stream().allMatch(ExpressionCompiler::canGenerate)) {
      return codegen.rows(codegen.input(this, ImmutableBitSet.range(projects.size())), pref);
    }
    Operator rows =
        filter(codegen, RelOptUtil.InputFinder.bits(projects, null)).observedAs(getId(), getId());
    return codegen.rows(rows, getInput().getRowType(), projects, pref);
  }

  @Override
  public Operator implementBatches(Codegen codegen, ImmutableBitSet needed) {
    List<RexNode> projects = projects();
    Operator rows = filter(codegen, ExpressionCompiler.inputsOf(projects, needed));
    return new ExpressionCompiler(codegen).project(rows, getInput().getRowType(), projects, needed);
  }

  private List<RexNode> projects() {
    return program.expandList(program.getProjectList());
  }

  private Operator filter(Codegen codegen, ImmutableBitSet projected) {
    RexLocalRef local = program.getCondition();
    if (local == null) {
      return codegen.input(getInput(), projected);
    }
    RexNode condition =
        RexUtil.flatten(getCluster().getRexBuilder(), program.expandLocalRef(local));
    return SieveFilter.operator(codegen, getInput(), condition, projected);
  }
}
