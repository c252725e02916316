package dev.sieve.optimizer.workaround;

import com.google.common.collect.Iterables;
import dev.sieve.SieveConfig;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.SubQueryJoin;
import dev.sieve.logical.context.Plans;
import dev.sieve.physical.aggregates.SieveAggregate;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Gives ROLLUP, CUBE and GROUPING SETS their grand total over an empty input, where Calcite's
 * operator will run them and leave it out. The same functions without keys, over no rows, supply
 * that row.
 *
 * <pre>
 * Aggregate(ROLLUP(k), f)        Project(k, CASE WHEN n &gt; 0 THEN f ELSE total END)
 *   input                  =&gt;      Join(LEFT, true)
 *                                    Aggregate(total = f)
 *                                      Values(empty)
 *                                    Aggregate(ROLLUP(k), f, n = COUNT(*))
 *                                      input
 * </pre>
 */
public record GrandTotals(SieveConfig config) {
  public RelNode restore(RelNode tree) {
    RelNode rel = Plans.mapInputs(tree, this::restore);
    return rel instanceof Aggregate aggregate
            && aggregate.getGroupCount() > 0
            && aggregate.hasEmptyGroup()
            && SieveAggregate.reasonToDecline(aggregate, config) != null
        ? padded(aggregate)
        : rel;
  }

  private RelNode padded(Aggregate aggregate) {
    RexBuilder rex = Nodes.rex(aggregate);
    RelNode total = totalOfNothing(aggregate);
    List<AggregateCall> counted = new ArrayList<>(aggregate.getAggCallList());
    counted.add(
        AggregateCall.create(
            SqlStdOperatorTable.COUNT,
            false,
            false,
            false,
            List.of(),
            List.of(),
            -1,
            null,
            RelCollations.EMPTY,
            true,
            aggregate.getInput(),
            null,
            null));
    RelNode groups =
        aggregate.copy(
            aggregate.getTraitSet(),
            aggregate.getInput(),
            aggregate.getGroupSet(),
            aggregate.getGroupSets(),
            counted);
    RelNode joined = SubQueryJoin.create(total, groups, JoinRelType.LEFT, List.of(), config);
    List<RexNode> right = Nodes.lastFields(joined, Nodes.width(groups));
    // With a DISTINCT call, Calcite makes a total of no rows itself, but with the wrong GROUPING.
    RexNode found =
        rex.makeCall(
            SqlStdOperatorTable.GREATER_THAN,
            Iterables.getLast(right),
            rex.makeBigintLiteral(BigDecimal.ZERO));
    Iterator<RexNode> totals = Nodes.fields(joined).iterator();
    List<RexNode> columns = new ArrayList<>(right.subList(0, aggregate.getGroupCount()));
    for (AggregateCall call : aggregate.getAggCallList()) {
      RexNode otherwise =
          isGrouping(call)
              ? rex.makeExactLiteral(
                  BigDecimal.valueOf((1L << call.getArgList().size()) - 1), call.type)
              : totals.next();
      columns.add(Scalars.choose(rex, found, right.get(columns.size()), otherwise));
    }
    return Nodes.project(
        joined,
        Scalars.fit(rex, columns, RelOptUtil.getFieldTypeList(aggregate.getRowType())),
        aggregate.getRowType());
  }

  private static RelNode totalOfNothing(Aggregate aggregate) {
    List<AggregateCall> calls =
        aggregate.getAggCallList().stream()
            .filter(call -> !isGrouping(call))
            .map(call -> call.withDistinct(false).withDistinctKeys(null))
            .toList();
    RelNode nothing =
        LogicalValues.createEmpty(aggregate.getCluster(), aggregate.getInput().getRowType());
    return calls.isEmpty()
        ? LogicalValues.createOneRow(aggregate.getCluster())
        : LogicalAggregate.create(nothing, List.of(), ImmutableBitSet.of(), null, calls);
  }

  private static boolean isGrouping(AggregateCall call) {
    return call.getAggregation().getKind() == SqlKind.GROUPING;
  }
}
