package dev.sieve.physical.sorts;

import static java.util.Objects.requireNonNull;

import dev.sieve.codegen.EarlyStop;
import dev.sieve.runtime.scan.rows.FirstRows;
import dev.sieve.runtime.sort.SortOperator;
import java.util.List;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.enumerable.EnumerableLimit;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.linq4j.tree.BlockBuilder;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.plan.RelOptCost;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * A limit that reads no row beyond its last, and tells the Sieve nodes that feed it not to either.
 */
public final class SieveLimit extends EnumerableLimit {
  public SieveLimit(
      RelTraitSet traits, RelNode input, @Nullable RexNode offset, @Nullable RexNode fetch) {
    super(input.getCluster(), traits, input, offset, fetch);
  }

  @Override
  public SieveLimit copy(RelTraitSet traits, List<RelNode> inputs) {
    return new SieveLimit(traits, sole(inputs), offset, fetch);
  }

  @Override
  public @Nullable RelOptCost computeSelfCost(RelOptPlanner planner, RelMetadataQuery mq) {
    RelOptCost stock = super.computeSelfCost(planner, mq);
    return stock == null ? null : stock.multiplyBy(0.5);
  }

  @Override
  public Result implement(EnumerableRelImplementor implementor, Prefer pref) {
    EnumerableLimit skip = new EnumerableLimit(getCluster(), traitSet, getInput(), offset, null);
    Result rest =
        EarlyStop.limiting(implementor, getInput(), () -> skip.implement(implementor, pref));
    Expression count =
        fetch instanceof RexDynamicParam parameter
            ? Expressions.call(
                DataContext.ROOT, "get", Expressions.constant("?" + parameter.getIndex()))
            : Expressions.box(
                Expressions.constant(
                    SortOperator.count(
                        "LIMIT", RexLiteral.bigDecimalValue(requireNonNull(fetch)))));
    BlockBuilder block = new BlockBuilder();
    block.add(
        Expressions.return_(
            null,
            Expressions.call(FirstRows.class, "of", block.append("rest", rest.block), count)));
    return implementor.result(rest.physType, block.toBlock());
  }
}
