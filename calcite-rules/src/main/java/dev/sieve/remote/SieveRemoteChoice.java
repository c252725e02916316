package dev.sieve.remote;

import dev.sieve.codegen.Codegen;
import dev.sieve.codegen.RemoteInput;
import dev.sieve.codegen.RowLayouts;
import dev.sieve.codegen.ScanRel;
import dev.sieve.remote.run.RemoteQuery;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.scan.Scan;
import java.util.List;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Sends a query whole if an execution's lists fit in one statement, and otherwise runs its input,
 * which gives the same rows from smaller statements. See {@link LongLists}.
 */
final class SieveRemoteChoice extends SingleRel implements ScanRel, RemoteInput {
  private static final RelOptRule RULE = EnumerableInputsRule.of(SieveRemoteChoice.class);

  private final SieveRemoteScan whole;

  SieveRemoteChoice(RelTraitSet traits, SieveRemoteScan whole, RelNode inParts) {
    super(whole.getCluster(), traits, inParts);
    this.whole = whole;
    this.rowType = whole.getRowType();
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new SieveRemoteChoice(traits, whole, sole(inputs));
  }

  @Override
  public void register(RelOptPlanner planner) {
    planner.addRule(RULE);
  }

  @Override
  public Settings settings() {
    return whole.settings();
  }

  @Override
  public boolean skipsFilteredRows() {
    return true;
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return whole.explainTerms(super.explainTerms(writer)).item("unless", "its lists are too long");
  }

  @Override
  public Scan implementBatches(Codegen codegen, ImmutableBitSet needed) {
    RemoteQuery query = whole.query(codegen, needed);
    Scan sent = SieveRemoteScan.scan(query, RowLayouts.arrays(getRowType(), needed, codegen));
    Operator inParts = codegen.input(input, needed);
    return (context, request) ->
        query.fits(context) ? sent.open(context, request) : inParts.open(context);
  }
}
