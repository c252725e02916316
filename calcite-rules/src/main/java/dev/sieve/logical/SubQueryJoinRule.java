package dev.sieve.logical;

import dev.sieve.physical.joins.SieveHashJoin;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.convert.ConverterRule;

/** Implements a {@link SubQueryJoin} as a {@link SieveHashJoin}. */
public final class SubQueryJoinRule extends ConverterRule {
  public static final RelOptRule INSTANCE =
      Config.INSTANCE
          .withConversion(
              SubQueryJoin.class,
              Convention.NONE,
              EnumerableConvention.INSTANCE,
              "SieveSubQueryJoinRule")
          .withRuleFactory(SubQueryJoinRule::new)
          .toRule();

  private SubQueryJoinRule(Config config) {
    super(config);
  }

  @Override
  public RelNode convert(RelNode rel) {
    SubQueryJoin join = (SubQueryJoin) rel;
    RelTraitSet traits = join.getTraitSet().replace(EnumerableConvention.INSTANCE);
    return join.implement(convert(join.getLeft(), traits), convert(join.getRight(), traits));
  }
}
