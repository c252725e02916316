package dev.sieve.physical.rule;

import dev.sieve.SieveConfig;
import dev.sieve.physical.SieveTopN;
import dev.sieve.plan.RuleConfig;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableLimit;
import org.apache.calcite.adapter.enumerable.EnumerableLimitSort;
import org.apache.calcite.adapter.enumerable.EnumerableSort;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * Replaces a limit and the sort beneath it by a {@link SieveTopN}. A projection between them moves
 * above.
 *
 * <pre>
 * EnumerableLimit(fetch=[10])
 *   EnumerableSort(sort0=[$1])   =&gt;   SieveTopN(sort0=[$1], fetch=[10])
 * </pre>
 */
final class TopNRule extends RelRule<RuleConfig> {
  private TopNRule(RuleConfig config) {
    super(config);
  }

  static RelOptRule of(SieveConfig sieve) {
    return RuleConfig.matching(SingleRel.class, "SieveTopNRule", sieve, TopNRule::new).toRule();
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    RelNode rel = call.rel(0);
    RelNode replacement = null;
    if (rel instanceof EnumerableLimit limit) {
      replacement = over(limit.getInput().stripped(), limit);
    } else if (rel instanceof EnumerableLimitSort sort) {
      replacement = topN(sort, sort.offset, sort.fetch);
    }
    if (replacement != null) {
      call.transformTo(replacement);
    }
  }

  private @Nullable RelNode over(RelNode input, EnumerableLimit limit) {
    if (input instanceof EnumerableSort sort) {
      return topN(sort, limit.offset, limit.fetch);
    }
    if (input instanceof Calc calc
        && calc.getProgram().getCondition() == null
        && calc.getInput().stripped() instanceof EnumerableSort sort) {
      RelNode first = topN(sort, limit.offset, limit.fetch);
      return first == null ? null : calc.copy(calc.getTraitSet(), List.of(first));
    }
    return null;
  }

  private @Nullable RelNode topN(Sort sort, @Nullable RexNode offset, @Nullable RexNode fetch) {
    return config.sieve().aggregates() && fetch != null && SieveTopN.canSort(sort)
        ? new SieveTopN(
            sort.getTraitSet(),
            sort.getInput(),
            sort.collation,
            offset,
            fetch,
            config.sieve().settings())
        : null;
  }
}
