package dev.sieve.physical.sorts;

import dev.sieve.SieveConfig;
import dev.sieve.codegen.EarlyStop;
import dev.sieve.codegen.SieveRel;
import dev.sieve.logical.context.RuleConfig;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableLimit;
import org.apache.calcite.adapter.enumerable.EnumerableLimitSort;
import org.apache.calcite.adapter.enumerable.EnumerableSort;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Makes a {@link SieveSort} of every sort. A limit above becomes part of it, and a projection
 * between them moves above. Any other limit over Sieve's nodes becomes a {@link SieveLimit}.
 *
 * <pre>
 * EnumerableLimit(fetch=[10])
 *   EnumerableSort(sort0=[$1])   =&gt;   SieveSort(sort0=[$1], fetch=[10])
 * </pre>
 */
public final class SortRule extends RelRule<RuleConfig> {
  private SortRule(RuleConfig config) {
    super(config);
  }

  public static RelOptRule of(SieveConfig sieve) {
    return RuleConfig.matching(SingleRel.class, "SieveSortRule", sieve, SortRule::new).toRule();
  }

  /**
   * Sieve's node for a sort, a limit or both, of any convention, over a physical input.
   *
   * @return null if Sieve's sorts are switched off
   */
  public static @Nullable RelNode implement(Sort sort, RelNode input, SieveConfig sieve) {
    if (sort.collation.getFieldCollations().isEmpty()) {
      return limitOnly(sort, input, sieve);
    }
    RelTraitSet traits =
        input.getCluster().traitSetOf(EnumerableConvention.INSTANCE).replace(sort.collation);
    return takes(sort, sieve)
        ? new SieveSort(traits, input, sort.collation, sort.offset, sort.fetch, sieve.settings())
        : null;
  }

  /** What is left of a sort whose physical input is in order. */
  public static RelNode limitOnly(Sort sort, RelNode input, SieveConfig sieve) {
    return sort.offset == null && sort.fetch == null
        ? input
        : limit(input.getTraitSet(), input, sort.offset, sort.fetch, sieve);
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    RelNode rel = call.rel(0);
    RelNode replacement = null;
    if (rel instanceof EnumerableLimit limit && !(rel instanceof SieveLimit) && gains(limit)) {
      replacement =
          limit(limit.getTraitSet(), limit.getInput(), limit.offset, limit.fetch, config.sieve());
    } else if (rel instanceof EnumerableLimitSort || rel instanceof EnumerableSort) {
      Sort sort = (Sort) rel;
      replacement = sort(sort, sort.offset, sort.fetch, config.sieve());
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

  /**
   * Whether a limit has Sieve's work to stop, or a count that Calcite's {@code int} cannot hold.
   */
  private static boolean gains(EnumerableLimit limit) {
    return !EarlyStop.fragmentsFeeding(limit.getInput()).isEmpty()
        || sortBeneath(limit.getInput()) != null
        || limit.getInput().stripped() instanceof SieveRel
        || !fitsInt(limit.offset)
        || !fitsInt(limit.fetch);
  }

  public static boolean fitsInt(@Nullable RexNode count) {
    return count == null
        || (count instanceof RexLiteral
            && RexLiteral.bigDecimalValue(count).doubleValue() <= Integer.MAX_VALUE);
  }

  private static RelNode limit(
      RelTraitSet traits,
      RelNode input,
      @Nullable RexNode offset,
      @Nullable RexNode fetch,
      SieveConfig sieve) {
    Sort beneath = sortBeneath(input);
    RelNode first = beneath == null ? null : sort(beneath, offset, fetch, sieve);
    if (first == null) {
      return new SieveLimit(traits, input, offset, fetch, sieve.settings());
    }
    return input.stripped() instanceof Calc calc
        ? calc.copy(calc.getTraitSet(), List.of(first))
        : first;
  }

  /** Calcite's sort tells the two zeros apart, and so ignores the keys that follow. */
  private static boolean takes(Sort sort, SieveConfig sieve) {
    List<RelDataTypeField> fields = sort.getRowType().getFieldList();
    return sieve.aggregates()
        || sort.collation.getKeys().stream()
            .anyMatch(key -> SqlTypeUtil.isApproximateNumeric(fields.get(key).getType()));
  }

  /** The full sort that a node is, or only projects. */
  private static @Nullable Sort sortBeneath(RelNode rel) {
    RelNode node =
        rel.stripped() instanceof Calc calc && calc.getProgram().getCondition() == null
            ? calc.getInput().stripped()
            : rel.stripped();
    return isFullSort(node) ? (Sort) node : null;
  }

  private static @Nullable RelNode sort(
      Sort sort, @Nullable RexNode offset, @Nullable RexNode fetch, SieveConfig sieve) {
    return takes(sort, sieve) && !sort.collation.getFieldCollations().isEmpty()
        ? new SieveSort(
            sort.getTraitSet(), sort.getInput(), sort.collation, offset, fetch, sieve.settings())
        : null;
  }
}
