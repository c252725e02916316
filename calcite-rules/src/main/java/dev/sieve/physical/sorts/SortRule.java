package dev.sieve.physical.sorts;

import dev.sieve.SieveConfig;
import dev.sieve.logical.context.RuleConfig;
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
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Replaces a limit and the sort beneath it by one {@link SieveSort}, a top-N. A projection between
 * them moves above.
 *
 * <pre>
 * EnumerableLimit(fetch=[10])
 *   EnumerableSort(sort0=[$1])   =&gt;   SieveSort(sort0=[$1], fetch=[10])
 * </pre>
 *
 * <p>A sort without a limit stays Calcite's, unless it has a floating-point key. Calcite's fails on
 * an infinity or a NaN in its only key, and tells the two zeros apart in one of several.
 */
public final class SortRule extends RelRule<RuleConfig> {
  private SortRule(RuleConfig config) {
    super(config);
  }

  public static RelOptRule of(SieveConfig sieve) {
    return RuleConfig.matching(SingleRel.class, "SieveSortRule", sieve, SortRule::new).toRule();
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    RelNode rel = call.rel(0);
    RelNode replacement = null;
    if (rel instanceof EnumerableLimit limit && limit.fetch != null) {
      replacement = over(limit.getInput().stripped(), limit);
    } else if (rel instanceof EnumerableLimitSort sort) {
      replacement = replace(sort, sort.offset, sort.fetch);
    } else if (rel instanceof EnumerableSort sort && hasFloatKey(sort)) {
      replacement = replace(sort, null, null);
    }
    if (replacement != null) {
      call.transformTo(replacement);
    }
  }

  /** Whether a node sorts all of its input, and keeps all of it. */
  public static boolean isFullSort(RelNode rel) {
    return (rel instanceof EnumerableSort || rel instanceof SieveSort)
        && ((Sort) rel).fetch == null
        && ((Sort) rel).offset == null;
  }

  private @Nullable RelNode over(RelNode input, EnumerableLimit limit) {
    if (isFullSort(input)) {
      return replace((Sort) input, limit.offset, limit.fetch);
    }
    if (input instanceof Calc calc
        && calc.getProgram().getCondition() == null
        && isFullSort(calc.getInput().stripped())) {
      RelNode first = replace((Sort) calc.getInput().stripped(), limit.offset, limit.fetch);
      return first == null ? null : calc.copy(calc.getTraitSet(), List.of(first));
    }
    return null;
  }

  private @Nullable RelNode replace(Sort sort, @Nullable RexNode offset, @Nullable RexNode fetch) {
    return config.sieve().aggregates() && SieveSort.canSort(sort)
        ? new SieveSort(
            sort.getTraitSet(),
            sort.getInput(),
            sort.collation,
            offset,
            fetch,
            config.sieve().settings())
        : null;
  }

  private static boolean hasFloatKey(Sort sort) {
    return SqlTypeUtil.projectTypes(sort.getRowType(), sort.collation.getKeys()).stream()
        .anyMatch(SqlTypeUtil::isApproximateNumeric);
  }
}
