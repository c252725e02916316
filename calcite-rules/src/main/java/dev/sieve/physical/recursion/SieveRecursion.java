package dev.sieve.physical.recursion;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.recursion.RecursiveRows;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.adapter.enumerable.JavaRowFormat;
import org.apache.calcite.linq4j.function.Function1;
import org.apache.calcite.linq4j.tree.BlockBuilder;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.convert.ConverterRule;
import org.apache.calcite.rel.core.RepeatUnion;

/** A recursive union, whose step is set up anew for each round. It is logical until converted. */
final class SieveRecursion extends RepeatUnion implements EnumerableRel {
  private static final RelOptRule TO_ENUMERABLE =
      ConverterRule.Config.INSTANCE
          .withConversion(
              SieveRecursion.class,
              Convention.NONE,
              EnumerableConvention.INSTANCE,
              "SieveRecursionRule")
          .withRuleFactory(ToEnumerable::new)
          .toRule();

  SieveRecursion(
      RelTraitSet traits,
      RelNode seed,
      RelNode step,
      boolean all,
      int maxSteps,
      RelOptTable workTable) {
    super(seed.getCluster(), traits, seed, step, all, maxSteps, workTable);
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new SieveRecursion(
        traits, inputs.get(0), inputs.get(1), all, iterationLimit, requireNonNull(transientTable));
  }

  @Override
  public void register(RelOptPlanner planner) {
    planner.addRule(TO_ENUMERABLE);
  }

  @Override
  public EnumerableRel.Result implement(EnumerableRelImplementor implementor, Prefer pref) {
    BlockBuilder block = new BlockBuilder();
    Expression seed = arrays(implementor, 0, block);
    BlockBuilder step = new BlockBuilder();
    step.add(Expressions.return_(null, arrays(implementor, 1, step)));
    Expression rows =
        Expressions.new_(
            RecursiveRows.class,
            seed,
            Expressions.<Function1<Object, Object>>lambda(
                step.toBlock(), WorkTableScan.rows(requireNonNull(transientTable))),
            Expressions.constant(all),
            Expressions.constant(iterationLimit));
    return WorkTableScan.result(implementor, getRowType(), block, rows);
  }

  private Expression arrays(EnumerableRelImplementor implementor, int input, BlockBuilder block) {
    EnumerableRel.Result rows =
        implementor.visitChild(this, input, (EnumerableRel) getInput(input), Prefer.ARRAY);
    return rows.physType.convertTo(block.append("rows", rows.block), JavaRowFormat.ARRAY);
  }

  private static final class ToEnumerable extends ConverterRule {
    ToEnumerable(Config config) {
      super(config);
    }

    @Override
    public RelNode convert(RelNode rel) {
      RelTraitSet traits = rel.getCluster().traitSetOf(EnumerableConvention.INSTANCE);
      return rel.copy(
          traits, rel.getInputs().stream().map(input -> convert(input, traits)).toList());
    }
  }
}
