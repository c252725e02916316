package dev.sieve.remote.sql;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.remote.text.ItemSource;
import dev.sieve.remote.text.RemoteDialect;
import dev.sieve.remote.text.SqlTemplate;
import dev.sieve.scalar.HiddenComparison;
import java.util.List;
import java.util.Map;
import org.apache.calcite.adapter.jdbc.JdbcTable;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableModify;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;

/** Writes whole statements. Each method throws {@link Unwritable} for one that cannot be sent. */
public final class StatementWriter {
  private StatementWriter() {}

  /**
   * A query for some columns of a tree, in the tree's order. With no column it selects a filler.
   */
  public static SqlTemplate query(RelNode tree, List<Integer> columns, RemoteDialect dialect) {
    StatementScope scope = new StatementScope(dialect, null);
    SelectBlock block = new QueryWriter(scope, Map.of()).block(tree);
    List<SqlNode> list = columns.stream().map(i -> block.columns.get(i).value().get()).toList();
    SqlNodeList selected =
        new SqlNodeList(list.isEmpty() ? List.of(block.filler()) : list, Syntax.POS);
    return scope.template(block.select(selected, List.of(), true, scope.syntax()));
  }

  /** Where a statement takes the items from for a call of a {@link ListOperator}. */
  public static ItemSource itemsOf(RexCall list, RemoteDialect dialect) {
    return ConstantRows.ofList(list, dialect);
  }

  /** An INSERT, an UPDATE, a DELETE or a MERGE. */
  public static SqlTemplate change(TableModify change, RemoteDialect dialect) {
    JdbcTable target = change.getTable().unwrapOrThrow(JdbcTable.class);
    StatementScope scope = new StatementScope(dialect, target.jdbcTableName);
    return scope.template(new ChangeWriter(scope, change, target).write());
  }

  /** Whether an expression calls a function that only Calcite, Sieve or the host has. */
  public static boolean callsLocalFunction(RexNode node) {
    return HiddenComparison.revealed(node) instanceof RexCall call
        && (!ExpressionWriter.isStandard(call.getOperator())
            || call.operands.stream().anyMatch(StatementWriter::callsLocalFunction));
  }

  /** Whether a node may give other rows each time that it is written into one statement. */
  public static boolean mayVary(RelNode rel) {
    return Nodes.isLimit(rel)
        || !Nodes.expressions(rel).stream().allMatch(Scalars::isDeterministic);
  }
}
