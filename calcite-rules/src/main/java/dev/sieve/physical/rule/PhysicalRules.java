package dev.sieve.physical.rule;

import dev.sieve.SieveConfig;
import dev.sieve.codegen.SieveRel;
import dev.sieve.logical.context.Phase;
import dev.sieve.logical.context.Plans;
import dev.sieve.physical.aggregates.AggregateRule;
import dev.sieve.physical.joins.HashJoinRule;
import dev.sieve.physical.scans.ColumnarScanRule;
import dev.sieve.physical.sets.SetOperationRule;
import dev.sieve.physical.sorts.SortRule;
import dev.sieve.physical.windows.WindowRule;
import java.util.List;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Window;

/** Replaces the Enumerable nodes that the adapters have left by Sieve's. */
public final class PhysicalRules {
  public static final Phase NODES =
      new Phase("physical nodes", PhysicalRules::rewrite, PhysicalRules::rules);

  private PhysicalRules() {}

  private static List<RelOptRule> rules(SieveConfig config) {
    return List.of(
        ColumnarScanRule.of(config),
        HashJoinRule.of(config),
        AggregateRule.of(config),
        WindowRule.of(config),
        SetOperationRule.of(config),
        SortRule.of(config),
        BatchRule.of(config));
  }

  private static RelNode rewrite(RelNode rel, SieveConfig config) {
    if (!Plans.anyNode(rel, PhysicalRules::concernsSieve)) {
      return rel;
    }
    RelNode plan = LoneRecord.padAll(new BottomUpPass(rules(config)).apply(rel));
    HashJoinRule.noteDeclined(plan, config);
    noteDeclined(plan, config);
    return plan;
  }

  private static void noteDeclined(RelNode rel, SieveConfig config) {
    AggregateRule.noteDeclined(rel, config);
    SetOperationRule.noteDeclined(rel, config);
    rel.getInputs().forEach(input -> noteDeclined(input, config));
  }

  private static boolean concernsSieve(RelNode rel) {
    return rel instanceof Join
        || rel instanceof Aggregate
        || rel instanceof Window
        || rel instanceof SetOp
        || rel instanceof Sort
        || rel instanceof SieveRel
        || BatchRule.needsSieve(rel)
        || ColumnarScanRule.appliesTo(rel);
  }
}
