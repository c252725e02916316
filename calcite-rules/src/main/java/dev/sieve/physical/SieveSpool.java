package dev.sieve.physical;

import dev.sieve.codegen.Codegen;
import dev.sieve.codegen.SieveRel;
import dev.sieve.logical.context.PlanningContext;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.scan.SpoolOperator;
import dev.sieve.runtime.spill.SpilledColumns;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.util.ImmutableBitSet;

/** Runs its input once in an execution, and keeps the rows for all the nodes that have its name. */
public final class SieveSpool extends SingleRel implements SieveRel {
  private final Name name;
  private final Settings settings;

  /** Tells the spools of a statement apart. It is compared by identity. */
  public static final class Name {
    private final int number;

    private Name(int number) {
      this.number = number;
    }

    public static Name next(RelOptCluster cluster) {
      return new Name(++PlanningContext.of(cluster).fact(Count.class, Count::new).names);
    }

    @Override
    public String toString() {
      return "#" + number;
    }
  }

  private static final class Count {
    int names;
  }

  public SieveSpool(RelTraitSet traits, RelNode input, Name name, Settings settings) {
    super(input.getCluster(), traits, input);
    this.name = name;
    this.settings = settings;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new SieveSpool(traits, sole(inputs), name, settings);
  }

  @Override
  public Settings settings() {
    return settings;
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("name", name);
  }

  /** Whichever node of this name opens first runs its input, so each keeps all the columns. */
  @Override
  public Operator implementBatches(Codegen codegen, ImmutableBitSet needed) {
    ImmutableBitSet all = ImmutableBitSet.range(getRowType().getFieldCount());
    SpilledColumns columns =
        new SpilledColumns(List.copyOf(all.asList()), getRowType().getFieldNames());
    return codegen.once(
        name, () -> new SpoolOperator(name, codegen.input(input, all), columns, getId()));
  }
}
