package dev.sieve.physical.unnest;

import dev.sieve.codegen.Codegen;
import dev.sieve.codegen.SieveRel;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.unnest.UnnestOperator;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.linq4j.tree.Primitive;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/**
 * Repeats each row for the items of one of its fields. See {@link UnnestOperator} for the result.
 */
final class SieveUnnest extends SingleRel implements SieveRel {
  /** What is unnested, and how. */
  record Shape(int collection, int fields, boolean ordinality, boolean marksEnds) {}

  private final Shape shape;
  private final Settings settings;

  SieveUnnest(RelNode input, Shape shape, RelDataType rowType, Settings settings) {
    super(input.getCluster(), input.getCluster().traitSetOf(EnumerableConvention.INSTANCE), input);
    this.shape = shape;
    this.rowType = rowType;
    this.settings = settings;
  }

  @Override
  public SieveUnnest copy(RelTraitSet traits, List<RelNode> inputs) {
    return new SieveUnnest(sole(inputs), shape, getRowType(), settings);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer)
        .item("collection", RexInputRef.of(shape.collection, input.getRowType()))
        .itemIf("fields", shape.fields, shape.fields != UnnestOperator.WHOLE)
        .itemIf("withOrdinality", true, shape.ordinality)
        .itemIf("marksEnds", true, shape.marksEnds);
  }

  @Override
  public Settings settings() {
    return settings;
  }

  @Override
  public Operator implementBatches(Codegen codegen, ImmutableBitSet needed) {
    int width = input.getRowType().getFieldCount();
    ImmutableBitSet kept = needed.intersect(ImmutableBitSet.range(width));
    Operator rows = codegen.input(input, kept.set(shape.collection));
    boolean fixedWidth =
        Util.skip(RelOptUtil.getFieldTypeList(getRowType()), width).stream()
            .allMatch(type -> Primitive.ofBoxOr(codegen.typeFactory().getJavaClass(type)) != null);
    return new UnnestOperator(
        rows,
        List.copyOf(kept.asList()),
        width,
        shape.collection,
        shape.fields,
        fixedWidth,
        shape.ordinality,
        shape.marksEnds);
  }
}
