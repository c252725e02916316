package dev.sieve.remote.subquery;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.Variables;
import dev.sieve.logical.context.Plans;
import dev.sieve.remote.catalog.RemoteIndexes;
import dev.sieve.remote.product.Capability;
import dev.sieve.remote.text.RemoteDialect;
import dev.sieve.scalar.CastEffect;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.adapter.jdbc.JdbcTableScan;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/** Finds the correlated sub-queries for which a database would read a whole table for each row. */
public final class PerRowSubQueries {
  private PerRowSubQueries() {}

  public static boolean areIn(RelNode tree, RemoteDialect dialect) {
    return Nodes.any(
        tree,
        rel ->
            Scalars.subQueries(Nodes.expressions(rel)).stream()
                .anyMatch(query -> isOne(query, rel, dialect)));
  }

  /** {@code owner} is the node in whose expressions the sub-query stands. */
  static boolean isOne(RexSubQuery query, RelNode owner, RemoteDialect dialect) {
    return dialect.has(Capability.CORRELATES_PER_ROW)
        && !Variables.freeIn(query.rel).isEmpty()
        && !(dialect.has(Capability.JOINS_EXISTS) && isSemiJoin(query, owner))
        && !usesIndex(query.rel);
  }

  /** Whether it is an EXISTS or a NOT EXISTS of plain rows that a WHERE clause requires. */
  private static boolean isSemiJoin(RexSubQuery query, RelNode owner) {
    return query.isA(SqlKind.EXISTS)
        && owner instanceof Filter filter
        && !Plans.anyNode(
            query.rel,
            rel -> rel instanceof Aggregate || rel instanceof Sort || rel instanceof SetOp)
        && RelOptUtil.conjunctions(filter.getCondition()).stream()
            .anyMatch(
                term ->
                    query.equals(term.isA(SqlKind.NOT) ? ((RexCall) term).operands.get(0) : term));
  }

  /** Whether the outer row gives a value for a column with which an index starts. */
  private static boolean usesIndex(RelNode rel) {
    if (!(rel instanceof Filter filter && filter.getInput() instanceof JdbcTableScan scan)) {
      return rel.getInputs().size() == 1 && usesIndex(rel.getInput(0));
    }
    Set<String> columns = new HashSet<>();
    for (RexNode term : RelOptUtil.conjunctions(filter.getCondition())) {
      for (int side = 0; term.isA(SqlKind.EQUALS) && side < 2; side++) {
        List<RexNode> sides = ((RexCall) term).operands;
        if (CastEffect.bareKey(sides.get(side)) instanceof RexInputRef column
            && Scalars.inputs(sides.get(1 - side)).isEmpty()
            && RexUtil.containsCorrelation(sides.get(1 - side))) {
          columns.add(scan.getRowType().getFieldNames().get(column.getIndex()));
        }
      }
    }
    return !columns.isEmpty()
        && !Collections.disjoint(columns, RemoteIndexes.firstColumns(scan.jdbcTable));
  }
}
