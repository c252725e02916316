package dev.sieve.physical;

import dev.sieve.codegen.Codegen;
import dev.sieve.codegen.SieveRel;
import dev.sieve.logical.Spool;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.scan.SpoolOperator;
import dev.sieve.runtime.spill.SpilledColumns;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.util.ImmutableBitSet;

/** Runs its input once in an execution, and keeps the rows for all the nodes that have its name. */
public final class SieveSpool extends SingleRel implements SieveRel {
  private final Spool.Name name;
  private final Settings settings;

  public SieveSpool(RelTraitSet traits, RelNode input, Spool.Name name, Settings settings) {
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
