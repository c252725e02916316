package dev.sieve.optimizer.workaround.planner;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.context.Plans;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/**
 * Turns GROUPING into 0 in an aggregate with a single grouping set.
 *
 * <p>The fault: Calcite does the same where the keys are unique, but its 0 is an INTEGER, which the
 * nodes above read as a BIGINT.
 */
final class ConstantGrouping {
  private ConstantGrouping() {}

  static RelNode fold(RelNode tree) {
    RelNode rel = Plans.mapInputs(tree, ConstantGrouping::fold);
    if (!(rel instanceof LogicalAggregate aggregate)
        || aggregate.getAggCallList().stream().noneMatch(call -> isZero(call, aggregate))) {
      return rel;
    }
    int keys = aggregate.getGroupCount();
    List<RexNode> columns = new ArrayList<>(Nodes.fields(aggregate, 0, keys));
    List<AggregateCall> kept = new ArrayList<>();
    for (AggregateCall call : aggregate.getAggCallList()) {
      if (isZero(call, aggregate)) {
        columns.add(Nodes.rex(rel).makeLiteral(BigDecimal.ZERO, call.type, true));
      } else {
        columns.add(new RexInputRef(keys + kept.size(), call.type));
        kept.add(call);
      }
    }
    RelNode rest =
        aggregate.copy(
            aggregate.getTraitSet(), aggregate.getInput(), aggregate.getGroupSet(), null, kept);
    return Nodes.project(rest, columns, aggregate.getRowType());
  }

  private static boolean isZero(AggregateCall call, Aggregate aggregate) {
    return call.getAggregation().getKind() == SqlKind.GROUPING
        && !call.hasFilter()
        && aggregate.getGroupSets().size() == 1
        && call.getArgList().stream().allMatch(aggregate.getGroupSets().get(0)::get);
  }
}
