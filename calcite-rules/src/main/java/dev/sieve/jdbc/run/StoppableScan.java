package dev.sieve.jdbc.run;

import dev.sieve.codegen.SieveRel;
import dev.sieve.logical.context.Plans;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.enumerable.EnumerableInterpreter;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.linq4j.tree.BlockBuilder;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.metadata.DelegatingMetadataRel;

/**
 * Looks for a reason to stop as one of Calcite's operators reads a table. Without it, a join could
 * not be stopped while its input is being sorted or aggregated, nor at all if Calcite runs it.
 *
 * <p>It is added only as a plan is compiled, so no rule and no EXPLAIN sees it.
 */
public final class StoppableScan extends SingleRel implements EnumerableRel, DelegatingMetadataRel {
  private StoppableScan(RelNode scan) {
    super(scan.getCluster(), scan.getTraitSet(), scan);
  }

  /** Makes a plan stoppable throughout if it has a join or one of Sieve's nodes. */
  public static RelNode addTo(RelNode plan) {
    return Plans.anyNode(plan, rel -> rel instanceof SieveRel || rel instanceof BiRel)
        ? addBelow(plan)
        : plan;
  }

  @Override
  public Result implement(EnumerableRelImplementor implementor, Prefer pref) {
    Result rows = implementor.visitChild(this, 0, (EnumerableRel) input, pref);
    BlockBuilder block = new BlockBuilder();
    block.add(
        Expressions.return_(
            null,
            Expressions.call(
                StoppableRows.class, "of", block.append("rows", rows.block), DataContext.ROOT)));
    return implementor.result(rows.physType, block.toBlock());
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new StoppableScan(sole(inputs));
  }

  @Override
  public RelNode stripped() {
    return input.stripped();
  }

  @Override
  public RelNode getMetadataDelegateRel() {
    return input;
  }

  private static RelNode addBelow(RelNode rel) {
    if (isSource(rel)) {
      return rel;
    }
    List<RelNode> inputs = new ArrayList<>();
    for (RelNode input : rel.getInputs()) {
      boolean checked = rel instanceof SieveRel || input instanceof SieveRel;
      inputs.add(
          !checked && isSource(input) && !(input instanceof Values)
              ? new StoppableScan(input)
              : addBelow(input));
    }
    return Plans.withInputs(rel, inputs);
  }

  /** Whether a node is a scan, or reads from an adapter or the interpreter. */
  private static boolean isSource(RelNode rel) {
    return rel instanceof EnumerableInterpreter
        || rel.getInputs().isEmpty()
        || !rel.getInputs().stream().allMatch(EnumerableRel.class::isInstance);
  }
}
