package dev.sieve.physical;

import dev.sieve.codegen.Codegen;
import dev.sieve.codegen.OfferedScan;
import dev.sieve.codegen.SieveRel;
import dev.sieve.list.ListConditions;
import dev.sieve.list.ListTerms;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.pipeline.Operator;
import java.util.List;
import org.apache.calcite.interpreter.Bindables;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Offers the filters of a scan to its table, and runs those that the table declines. Which these
 * are is known only when the scan starts. Calcite would leave them to its interpreter.
 */
public final class OfferedFilter extends SingleRel implements SieveRel {
  private final List<RexNode> conditions;
  private final Settings settings;

  /**
   * Creates the node over a {@link Bindables.BindableTableScan}.
   *
   * @param conditions each of the scan's filters, on sets, and over the fields that it projects
   */
  public OfferedFilter(
      RelTraitSet traits, RelNode scan, List<RexNode> conditions, Settings settings) {
    super(scan.getCluster(), traits, scan);
    this.conditions = List.copyOf(conditions);
    this.settings = settings;
  }

  @Override
  public OfferedFilter copy(RelTraitSet traits, List<RelNode> inputs) {
    return new OfferedFilter(traits, sole(inputs), conditions, settings);
  }

  @Override
  public Settings settings() {
    return settings;
  }

  /** To the reader of a plan it is a {@link SieveFilter} with one more attribute. */
  @Override
  public String getRelTypeName() {
    return SieveFilter.class.getSimpleName();
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    RexNode all = RexUtil.composeConjunction(getCluster().getRexBuilder(), conditions);
    return ListTerms.explain(super.explainTerms(writer), all).item("unless", "the table takes it");
  }

  @Override
  public Operator implementBatches(Codegen codegen, ImmutableBitSet needed) {
    Bindables.BindableTableScan scan = (Bindables.BindableTableScan) getInput().stripped();
    ListConditions lists = new ListConditions(codegen, scan, getId());
    return OfferedScan.of(codegen, scan, conditions.stream().map(lists::of).toList());
  }
}
