package dev.sieve.optimizer.unnest.decorrelate;

import com.google.common.collect.Iterables;
import dev.sieve.SieveConfig;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.SubQueryJoin;
import dev.sieve.logical.context.Plans;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Gives the outer rows that found no group the row of an aggregate over no input, where {@link
 * EmptyGroup} does not know that row, as for a user-defined function. The aggregate computes it.
 *
 * <pre>
 * Project(CASE WHEN matched THEN total ELSE empty END)
 *   Join(true)
 *     outer rows, with total and matched
 *     Aggregate(empty = f(v))
 *       no rows
 * </pre>
 */
final class EmptyTotal {
  private EmptyTotal() {}

  /** Fills in the aggregate's columns. They are followed by one that is NULL without a group. */
  static DependentJoin.Joined fill(
      Aggregate aggregate, DependentJoin.Joined padded, SieveConfig config) {
    RexBuilder rex = Nodes.rex(aggregate);
    RelNode empty =
        Plans.mapInputs(
            aggregate, input -> LogicalValues.createEmpty(input.getCluster(), input.getRowType()));
    RelNode joined = SubQueryJoin.create(padded.rel(), empty, JoinRelType.INNER, List.of(), config);
    RexNode matched =
        rex.makeCall(SqlStdOperatorTable.IS_NOT_NULL, Iterables.getLast(padded.columns()));
    List<RexNode> columns = new ArrayList<>();
    for (RexNode otherwise : Nodes.lastFields(joined, Nodes.width(aggregate))) {
      columns.add(Scalars.choose(rex, matched, padded.columns().get(columns.size()), otherwise));
    }
    return new DependentJoin.Joined(
        joined, Scalars.fit(rex, columns, RelOptUtil.getFieldTypeList(aggregate.getRowType())));
  }
}
