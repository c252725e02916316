package dev.sieve.logical;

import dev.sieve.SieveConfig;
import dev.sieve.physical.SieveSpool;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.convert.ConverterRule;

/**
 * A node whose input runs once in an execution, however often it is read and in however many places
 * of the plan it stands. Its rows are kept, on disk if need be.
 *
 * <p>The input must use no correlation variable from outside, no recursive work table and no
 * stream. Copies of a spool share the rows of whichever runs first, so a rewrite must leave the
 * inputs of all copies with the same rows and the same columns.
 */
public final class Spool extends SingleRel {
  public static final RelOptRule RULE =
      ConverterRule.Config.INSTANCE
          .withConversion(
              Spool.class, Convention.NONE, EnumerableConvention.INSTANCE, "SieveSpoolRule")
          .withRuleFactory(Rule::new)
          .toRule();

  private final SieveSpool.Name name;
  private final SieveConfig config;

  private Spool(RelNode input, SieveSpool.Name name, SieveConfig config) {
    super(input.getCluster(), input.getCluster().traitSetOf(Convention.NONE), input);
    this.name = name;
    this.config = config;
  }

  /** A spool with a new name. */
  public static Spool of(RelNode input, SieveConfig config) {
    return new Spool(input, SieveSpool.Name.next(input.getCluster()), config);
  }

  /** What the copies of this spool have in common. */
  public SieveSpool.Name name() {
    return name;
  }

  /** The physical twin, over an Enumerable input. */
  public RelNode implement(RelNode enumerable) {
    return new SieveSpool(
        traitSet.replace(EnumerableConvention.INSTANCE), enumerable, name, config.settings());
  }

  @Override
  public Spool copy(RelTraitSet traits, List<RelNode> inputs) {
    return new Spool(sole(inputs), name, config);
  }

  @Override
  public void register(RelOptPlanner planner) {
    planner.addRule(RULE);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("name", name);
  }

  private static final class Rule extends ConverterRule {
    Rule(Config config) {
      super(config);
    }

    @Override
    public RelNode convert(RelNode rel) {
      Spool spool = (Spool) rel;
      return spool.implement(
          convert(spool.getInput(), spool.getTraitSet().replace(EnumerableConvention.INSTANCE)));
    }
  }
}
