package dev.sieve.physical.rule;

import com.google.common.collect.ImmutableList;
import dev.sieve.SieveConfig;
import dev.sieve.codegen.SieveRel;
import dev.sieve.physical.SieveHashJoin;
import dev.sieve.plan.Phase;
import dev.sieve.plan.Plans;
import java.util.List;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;

/** Replaces the Enumerable nodes that the adapters have left by Sieve's. */
public final class PhysicalRules {
  public static final Phase NODES =
      new Phase("physical nodes", PhysicalRules::rewrite, PhysicalRules::rules);

  private PhysicalRules() {}

  private static List<RelOptRule> rules(SieveConfig config) {
    return ImmutableList.<RelOptRule>builder()
        .addAll(ArrowRules.physical(config))
        .add(HashJoinRule.of(config), BatchRule.of(config))
        .build();
  }

  private static RelNode rewrite(RelNode rel, SieveConfig config) {
    if (!Plans.anyNode(rel, PhysicalRules::concernsSieve)) {
      return rel;
    }
    RelNode plan = Plans.apply(rel, rules(config));
    if (Plans.anyNode(plan, SieveHashJoin.class::isInstance)
        && Plans.anyNode(plan, GroupedFilterRule::appliesTo)) {
      plan = Plans.apply(plan, List.of(GroupedFilterRule.of(config), BatchRule.of(config)));
    }
    HashJoinRule.noteDeclined(plan, config);
    return plan;
  }

  private static boolean concernsSieve(RelNode rel) {
    return rel instanceof Join
        || rel instanceof SieveRel
        || BatchRule.needsSieve(rel)
        || ArrowRules.appliesTo(rel);
  }
}
