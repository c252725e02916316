package dev.sieve.logical;

import dev.sieve.SieveConfig;
import dev.sieve.logical.context.PlanningContext;
import java.util.List;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;

/**
 * A node whose input runs once in an execution, however often it is read and in however many places
 * of the plan it stands. Its rows are kept, on disk if need be.
 *
 * <p>The input must use no correlation variable from outside, no recursive work table and no
 * stream. Copies of a spool share the rows of whichever runs first, so a rewrite must leave the
 * inputs of all copies with the same rows and the same columns.
 */
public final class Spool extends SingleRel {
  private final Name name;
  private final SieveConfig config;

  /** Tells the spools of a statement apart. It is compared by identity. */
  public static final class Name {
    private final int number;

    private Name(int number) {
      this.number = number;
    }

    public static Name next(RelOptCluster cluster) {
      return new Name(PlanningContext.of(cluster).nextSpoolNumber());
    }

    @Override
    public String toString() {
      return "#" + number;
    }
  }

  private Spool(RelNode input, Name name, SieveConfig config) {
    super(input.getCluster(), input.getCluster().traitSetOf(Convention.NONE), input);
    this.name = name;
    this.config = config;
  }

  /** A spool with a new name. */
  public static Spool of(RelNode input, SieveConfig config) {
    return new Spool(input, Name.next(input.getCluster()), config);
  }

  /** What the copies of this spool have in common. */
  public Name name() {
    return name;
  }

  public SieveConfig config() {
    return config;
  }

  @Override
  public Spool copy(RelTraitSet traits, List<RelNode> inputs) {
    return new Spool(sole(inputs), name, config);
  }

  @Override
  public void register(RelOptPlanner planner) {
    PlanningContext.of(getCluster()).implementations().forEach(planner::addRule);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("name", name);
  }
}
