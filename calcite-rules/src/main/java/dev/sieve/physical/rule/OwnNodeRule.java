package dev.sieve.physical.rule;

import com.google.common.collect.Iterables;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.PerRowJoin;
import dev.sieve.logical.Spool;
import dev.sieve.logical.SubQueryJoin;
import dev.sieve.physical.SieveSpool;
import dev.sieve.physical.joins.SieveHashJoin;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableCorrelate;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.convert.ConverterRule;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Implements Sieve's logical nodes, which Calcite has no rule for. */
public final class OwnNodeRule extends ConverterRule {
  public static final List<RelOptRule> RULES =
      List.of(rule(SubQueryJoin.class), rule(PerRowJoin.class), rule(Spool.class));

  private OwnNodeRule(Config config) {
    super(config);
  }

  private static RelOptRule rule(Class<? extends RelNode> node) {
    return Config.INSTANCE
        .withConversion(
            node,
            Convention.NONE,
            EnumerableConvention.INSTANCE,
            "Sieve" + node.getSimpleName() + "Rule")
        .withRuleFactory(OwnNodeRule::new)
        .toRule();
  }

  @Override
  public @Nullable RelNode convert(RelNode rel) {
    RelTraitSet traits = rel.getTraitSet().replace(EnumerableConvention.INSTANCE);
    return implement(rel, rel.getInputs().stream().map(input -> convert(input, traits)).toList());
  }

  /** The physical node over these Enumerable inputs, or null if the node is not Sieve's. */
  public static @Nullable RelNode implement(RelNode rel, List<RelNode> inputs) {
    RelTraitSet traits = rel.getTraitSet().replace(EnumerableConvention.INSTANCE);
    if (rel instanceof SubQueryJoin join) {
      return SieveHashJoin.create(
          traits,
          inputs.get(0),
          inputs.get(1),
          join.condition(),
          join.type(),
          join.config().settings());
    } else if (rel instanceof PerRowJoin join) {
      return EnumerableCorrelate.create(
          inputs.get(0),
          inputs.get(1),
          Iterables.getOnlyElement(join.getVariablesSet()),
          ImmutableBitSet.range(Nodes.width(join.getLeft())),
          join.type());
    } else if (rel instanceof Spool spool) {
      return new SieveSpool(traits, inputs.get(0), spool.name(), spool.config().settings());
    }
    return null;
  }
}
