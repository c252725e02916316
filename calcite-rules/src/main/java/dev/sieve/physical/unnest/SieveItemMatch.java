package dev.sieve.physical.unnest;

import com.google.common.base.Ascii;
import dev.sieve.codegen.Codegen;
import dev.sieve.codegen.SieveRel;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.unnest.ItemMatchOperator;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.util.ImmutableBitSet;

/** Ends an UNNEST that is not an inner join. See {@link ItemMatchOperator}. */
final class SieveItemMatch extends SingleRel implements SieveRel {
  private final ItemMatchOperator.Kind kind;
  private final Settings settings;

  SieveItemMatch(
      RelTraitSet traits,
      RelNode input,
      ItemMatchOperator.Kind kind,
      RelDataType rowType,
      Settings settings) {
    super(input.getCluster(), traits, input);
    this.kind = kind;
    this.rowType = rowType;
    this.settings = settings;
  }

  @Override
  public SieveItemMatch copy(RelTraitSet traits, List<RelNode> inputs) {
    return new SieveItemMatch(traits, sole(inputs), kind, getRowType(), settings);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("joinType", Ascii.toLowerCase(kind.name()));
  }

  @Override
  public Settings settings() {
    return settings;
  }

  @Override
  public Operator implementBatches(Codegen codegen, ImmutableBitSet needed) {
    int marker = getRowType().getFieldCount();
    return new ItemMatchOperator(codegen.input(input, needed.set(marker)), marker, kind);
  }
}
