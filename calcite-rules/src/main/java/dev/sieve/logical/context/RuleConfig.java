package dev.sieve.logical.context;

import dev.sieve.SieveConfig;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.tools.RelBuilderFactory;
import org.jspecify.annotations.Nullable;

/**
 * The configuration of one of Sieve's rules.
 *
 * @param sieve the settings that the rule obeys, and passes to the nodes that it makes
 */
public record RuleConfig(
    SieveConfig sieve,
    Function<RuleConfig, RelOptRule> factory,
    RelRule.OperandTransform operandSupplier,
    @Nullable String description,
    RelBuilderFactory relBuilderFactory)
    implements RelRule.Config {

  /** The configuration of a rule that matches any node of a class. */
  public static RuleConfig matching(
      Class<? extends RelNode> node,
      String description,
      SieveConfig sieve,
      Function<RuleConfig, RelOptRule> factory) {
    return new RuleConfig(
        sieve,
        factory,
        b -> b.operand(node).anyInputs(),
        description,
        RelFactories.LOGICAL_BUILDER);
  }

  @Override
  public RelOptRule toRule() {
    return factory.apply(this);
  }

  @Override
  public RuleConfig withRelBuilderFactory(RelBuilderFactory builders) {
    return new RuleConfig(sieve, factory, operandSupplier, description, builders);
  }

  @Override
  public RuleConfig withDescription(@Nullable String text) {
    return new RuleConfig(sieve, factory, operandSupplier, text, relBuilderFactory);
  }

  @Override
  public RuleConfig withOperandSupplier(RelRule.OperandTransform transform) {
    return new RuleConfig(sieve, factory, transform, description, relBuilderFactory);
  }
}
