package dev.sieve.physical;

import dev.sieve.SieveConfig;
import dev.sieve.codegen.Codegen;
import dev.sieve.codegen.OfferedScan;
import dev.sieve.codegen.ScanRel;
import dev.sieve.codegen.expr.ExpressionCompiler;
import dev.sieve.logical.list.ListTerms;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.scan.Scan;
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
 * are is known only when the scan starts. Calcite would leave them to its interpreter. The table is
 * also offered the keys of the joins above.
 */
public final class OfferedFilter extends SingleRel implements ScanRel {
  private final List<RexNode> conditions;
  private final SieveConfig config;

  /**
   * Creates the node over a {@link Bindables.BindableTableScan}.
   *
   * @param conditions each of the scan's filters, on sets, and over the fields that it projects
   */
  public OfferedFilter(
      RelTraitSet traits, RelNode scan, List<RexNode> conditions, SieveConfig config) {
    super(scan.getCluster(), traits, scan);
    this.conditions = List.copyOf(conditions);
    this.config = config;
  }

  @Override
  public OfferedFilter copy(RelTraitSet traits, List<RelNode> inputs) {
    return new OfferedFilter(traits, sole(inputs), conditions, config);
  }

  @Override
  public Settings settings() {
    return config.settings();
  }

  @Override
  public boolean skipsFilteredRows() {
    return true;
  }

  /** To the reader of a plan it is a {@link SieveFilter} with one more attribute. */
  @Override
  public String getRelTypeName() {
    return SieveFilter.class.getSimpleName();
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    if (conditions.isEmpty()) {
      return super.explainTerms(writer).item("offers", "join keys");
    }
    RexNode all = RexUtil.composeConjunction(getCluster().getRexBuilder(), conditions);
    return ListTerms.explain(super.explainTerms(writer), all).item("unless", "the table takes it");
  }

  @Override
  public Scan implementBatches(Codegen codegen, ImmutableBitSet needed) {
    Bindables.BindableTableScan scan = (Bindables.BindableTableScan) getInput().stripped();
    ExpressionCompiler compiler = new ExpressionCompiler(codegen);
    return OfferedScan.of(
        codegen,
        scan,
        conditions.stream()
            .map(condition -> compiler.condition(scan.getRowType(), condition))
            .toList(),
        config.remoteKeyLimit());
  }
}
