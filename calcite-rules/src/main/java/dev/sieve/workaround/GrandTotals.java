package dev.sieve.workaround;

import dev.sieve.SieveConfig;
import dev.sieve.logical.EmptyGroup;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.SubQueryJoin;
import dev.sieve.physical.SieveAggregate;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rex.RexNode;

/**
 * Gives ROLLUP, CUBE and GROUPING SETS their grand total over an empty input, which Calcite's
 * operator leaves out. That row decides an EXISTS or a NOT IN.
 */
public record GrandTotals(SieveConfig config) {
  public RelNode restore(RelNode tree) {
    RelNode rel = Nodes.mapInputs(tree, this::restore);
    if (!(rel instanceof Aggregate aggregate)
        || aggregate.getGroupCount() == 0
        || !aggregate.hasEmptyGroup()
        || SieveAggregate.reasonToDecline(aggregate, config) == null
        || !EmptyGroup.isKnown(aggregate)) {
      return rel;
    }
    RelNode one = LogicalValues.createOneRow(rel.getCluster());
    RelNode padded = SubQueryJoin.create(one, aggregate, JoinRelType.LEFT, List.of(), config);
    List<RexNode> columns =
        EmptyGroup.restore(aggregate, Nodes.lastFields(padded, Nodes.width(rel)));
    return Nodes.project(padded, columns, rel.getRowType());
  }
}
