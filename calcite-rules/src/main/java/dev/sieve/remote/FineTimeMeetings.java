package dev.sieve.remote;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.scalar.TimeFunction;
import java.util.List;
import java.util.Set;
import org.apache.calcite.adapter.jdbc.JdbcTable;
import org.apache.calcite.adapter.jdbc.JdbcTableScan;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.metadata.RelColumnOrigin;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/**
 * Finds where a remote timestamp meets a time that Sieve holds to the microsecond or the
 * nanosecond. Sieve reads remote ones to the millisecond, so there a finer one would match the
 * wrong rows.
 */
final class FineTimeMeetings {
  /** The operator that turns a time of whole milliseconds into an exact one. */
  private static final String MAKES_EXACT = "TIME_" + TimeFunction.OF_MILLIS;

  private FineTimeMeetings() {}

  /** Whether a node takes for exact a time that may come from a remote database. */
  static boolean areIn(RelNode rel) {
    return Nodes.expressions(rel).stream().anyMatch(expression -> areIn(expression, rel));
  }

  private static boolean areIn(RexNode node, RelNode rel) {
    if (!(node instanceof RexCall call)) {
      return false;
    } else if (!call.getOperator().getName().equals(MAKES_EXACT)) {
      return call.operands.stream().anyMatch(operand -> areIn(operand, rel));
    }
    return RexUtil.containsCorrelation(call)
        || Scalars.subQueries(List.of(call)).stream()
            .anyMatch(query -> Nodes.any(query.rel, JdbcTableScan.class::isInstance))
        || Scalars.inputs(call).asList().stream().anyMatch(field -> mayBeRemote(rel, field));
  }

  private static boolean mayBeRemote(RelNode rel, int field) {
    int leftWidth = Nodes.width(rel.getInput(0));
    RelNode input = rel.getInput(field < leftWidth ? 0 : 1);
    if (!Nodes.any(input, JdbcTableScan.class::isInstance)) {
      return false;
    }
    Set<RelColumnOrigin> origins =
        rel.getCluster()
            .getMetadataQuery()
            .getColumnOrigins(input, field < leftWidth ? field : field - leftWidth);
    return origins == null
        || origins.isEmpty()
        || origins.stream()
            .anyMatch(origin -> origin.getOriginTable().unwrap(JdbcTable.class) != null);
  }
}
