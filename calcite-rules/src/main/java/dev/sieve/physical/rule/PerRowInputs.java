package dev.sieve.physical.rule;

import dev.sieve.codegen.SieveRel;
import dev.sieve.logical.context.Phase;
import dev.sieve.logical.context.Plans;
import dev.sieve.physical.SieveCalc;
import dev.sieve.physical.aggregates.AggregateRule;
import dev.sieve.physical.aggregates.SieveAggregate;
import dev.sieve.physical.sorts.SieveSort;
import dev.sieve.runtime.vector.KeyType;
import dev.sieve.scalar.KeyTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.adapter.enumerable.EnumerableCalc;
import org.apache.calcite.adapter.enumerable.EnumerableCorrelate;
import org.apache.calcite.adapter.enumerable.EnumerableLimit;
import org.apache.calcite.adapter.enumerable.EnumerableSort;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Gives Calcite's operators a sub-query that runs for each outer row on nothing but that row's own
 * arrays. Those are short and in memory already, and opening an operator on batches takes twenty
 * times as long as reading them.
 *
 * <pre>
 * EnumerableCorrelate                  EnumerableCorrelate
 *   t                                    t
 *   SieveAggregate(MAX)      becomes     EnumerableAggregate(MAX)
 *     Uncollect(t.tags)                    Uncollect(t.tags)
 * </pre>
 *
 * <p>It leaves a sub-query alone unless Calcite is known to get all of it right.
 */
public final class PerRowInputs {
  public static final Phase PHASE = new Phase("run arrays by row", (plan, config) -> rewrite(plan));

  private static final Set<SqlKind> PLAIN_FUNCTIONS =
      Set.of(
          SqlKind.COUNT,
          SqlKind.SUM,
          SqlKind.SUM0,
          SqlKind.AVG,
          SqlKind.MIN,
          SqlKind.MAX,
          SqlKind.LITERAL_AGG);

  private PerRowInputs() {}

  private static RelNode rewrite(RelNode rel) {
    RelNode node = Plans.mapInputs(rel, PerRowInputs::rewrite);
    RelNode rows = node instanceof EnumerableCorrelate loop ? subQuery(loop.getRight()) : null;
    return rows == null ? node : Plans.withInputs(node, List.of(node.getInput(0), rows));
  }

  private static @Nullable RelNode subQuery(RelNode rel) {
    return rel instanceof SieveAggregate total
            && total.getGroupCount() == 0
            && !total.containsDistinctCall()
            && looksUpItems(total.getInput())
        ? aggregate(total, total.getInput())
        : byRow(rel);
  }

  /**
   * Whether a node joins the items of an array to a table. That join stays Sieve's, and keeps its
   * build.
   */
  private static boolean looksUpItems(RelNode rel) {
    return rel instanceof SieveCalc calc
        ? looksUpItems(calc.getInput())
        : rel instanceof Join
            && rel.getInputs().stream()
                .anyMatch(
                    input ->
                        Plans.anyNode(input, Uncollect.class::isInstance) && byRow(input) != null);
  }

  /** The same tree without Sieve's nodes, or null if it needs one or reads a table. */
  private static @Nullable RelNode byRow(RelNode rel) {
    if (rel.getInputs().isEmpty()) {
      return rel instanceof Values ? rel : null;
    }
    List<RelNode> inputs = new ArrayList<>();
    for (RelNode input : rel.getInputs()) {
      RelNode rows = byRow(input);
      if (rows == null) {
        return null;
      }
      inputs.add(rows);
    }
    RelNode input = inputs.get(0);
    if (!(rel instanceof SieveRel)) {
      return Plans.withInputs(rel, inputs);
    } else if (rel instanceof SieveCalc calc) {
      RelNode twin =
          new EnumerableCalc(rel.getCluster(), rel.getTraitSet(), input, calc.getProgram());
      return BatchRule.needsSieve(twin) ? null : twin;
    } else if (rel instanceof SieveAggregate aggregate) {
      return aggregate(aggregate, input);
    } else if (rel instanceof SieveSort sort) {
      return sort(sort, input);
    }
    return rel instanceof EnumerableLimit limit ? limit(input, limit.offset, limit.fetch) : null;
  }

  private static @Nullable RelNode aggregate(Aggregate aggregate, RelNode input) {
    List<AggregateCall> calls = aggregate.getAggCallList();
    if (aggregate.getGroupType() != Aggregate.Group.SIMPLE
        || !arePlain(input, aggregate.getGroupSet())
        || !calls.stream().allMatch(call -> isPlain(call, input))) {
      return null;
    }
    if (calls.stream().noneMatch(AggregateCall::isDistinct)) {
      return AggregateRule.calcites(aggregate, input);
    }
    AggregateCall only = calls.get(0);
    if (calls.size() > 1
        || aggregate.getGroupCount() > 0
        || only.hasFilter()
        || only.getArgList().size() != 1) {
      return null;
    }
    RelNode distinct = grouping(input, ImmutableBitSet.of(only.getArgList()), List.of());
    return distinct == null
        ? null
        : grouping(
            distinct,
            ImmutableBitSet.of(),
            List.of(only.withDistinct(false).withArgList(List.of(0))));
  }

  private static @Nullable RelNode grouping(
      RelNode input, ImmutableBitSet keys, List<AggregateCall> calls) {
    return AggregateRule.calcites(
        LogicalAggregate.create(input, List.of(), keys, null, calls), input);
  }

  private static boolean isPlain(AggregateCall call, RelNode input) {
    SqlKind kind = call.getAggregation().getKind();
    boolean compares = call.isDistinct() || kind == SqlKind.MIN || kind == SqlKind.MAX;
    return PLAIN_FUNCTIONS.contains(kind)
        && call.distinctKeys == null
        && call.collation.getKeys().isEmpty()
        && (!compares || arePlain(input, call.getArgList()));
  }

  private static @Nullable RelNode sort(Sort sort, RelNode input) {
    return arePlain(input, sort.collation.getKeys())
        ? limit(EnumerableSort.create(input, sort.collation, null, null), sort.offset, sort.fetch)
        : null;
  }

  private static @Nullable RelNode limit(
      RelNode input, @Nullable RexNode offset, @Nullable RexNode fetch) {
    if (offset == null && fetch == null) {
      return input;
    }
    return fitsInt(offset) && fitsInt(fetch) ? EnumerableLimit.create(input, offset, fetch) : null;
  }

  private static boolean fitsInt(@Nullable RexNode count) {
    return count == null
        || (count instanceof RexLiteral
            && RexLiteral.bigDecimalValue(count).doubleValue() <= Integer.MAX_VALUE);
  }

  /** Whether Java's own equality and order of some columns' values are SQL's. */
  private static boolean arePlain(RelNode input, Iterable<Integer> columns) {
    for (int column : columns) {
      RelDataType type = input.getRowType().getFieldList().get(column).getType();
      KeyType key = KeyTypes.of(type, type, false);
      if (!(key == KeyType.Basic.INTEGER && !KeyTypes.isUnsigned(type))
          && !(key == KeyType.Basic.OBJECT && SqlTypeUtil.isCharacter(type))) {
        return false;
      }
    }
    return true;
  }
}
