package dev.sieve.remote;

import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.convert.ConverterRule;

/** Implements a node that is its own physical twin, by asking for Enumerable inputs. */
final class EnumerableInputsRule extends ConverterRule {
  private EnumerableInputsRule(Config config) {
    super(config);
  }

  static RelOptRule of(Class<? extends RelNode> node) {
    return Config.INSTANCE
        .withConversion(
            node, Convention.NONE, EnumerableConvention.INSTANCE, node.getSimpleName() + "Rule")
        .withRuleFactory(EnumerableInputsRule::new)
        .toRule();
  }

  @Override
  public RelNode convert(RelNode rel) {
    RelTraitSet traits = rel.getTraitSet().replace(EnumerableConvention.INSTANCE);
    return rel.copy(traits, rel.getInputs().stream().map(input -> convert(input, traits)).toList());
  }
}
