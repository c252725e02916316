package dev.sieve.remote.sql;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.remote.text.ItemSource;
import dev.sieve.remote.text.RemoteDialect;
import dev.sieve.remote.text.SqlTemplate;
import java.util.List;
import java.util.Map;
import org.apache.calcite.adapter.jdbc.JdbcTable;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableModify;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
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
    StatementScope scope = new StatementScope(dialect, null, false);
    SelectBlock block = new QueryWriter(scope, Map.of()).block(tree);
    List<SqlNode> list = columns.stream().map(i -> block.columns.get(i).value().get()).toList();
    SqlNodeList selected =
        new SqlNodeList(list.isEmpty() ? List.of(block.filler()) : list, Syntax.POS);
    return scope.template(block.select(selected, List.of(), true, dialect));
  }

  /** Where a statement takes the items from for a call of a {@link ListOperator}. */
  public static ItemSource itemsOf(RexCall list, RemoteDialect dialect) {
    return ConstantRows.ofList(list, dialect);
  }

  /** An UPDATE, a DELETE or a MERGE. */
  public static SqlTemplate change(TableModify change, RemoteDialect dialect) {
    JdbcTable target = change.getTable().unwrapOrThrow(JdbcTable.class);
    StatementScope scope = new StatementScope(dialect, target.jdbcTableName, true);
    return scope.template(new ChangeWriter(scope, target).write(change));
  }

  /** An INSERT of rows that have these columns of a table. */
  public static SqlTemplate insert(
      JdbcTable target, List<RelDataTypeField> columns, RelNode rows, RemoteDialect dialect) {
    StatementScope scope = new StatementScope(dialect, target.jdbcTableName, false);
    return scope.template(new ChangeWriter(scope, target).insert(columns, rows));
  }

  /** Whether an expression is a call that Calcite has no code or no type for. */
  public static boolean onlyDatabaseRuns(RexNode node) {
    return node instanceof RexCall call && CallShapes.onlyDatabaseRuns(call);
  }

  /** Whether a tree's form shows that it has no second row. */
  public static boolean hasOneRowAtMost(RelNode rel) {
    return mostRows(rel) <= 1;
  }

  /** The most rows that a tree's form allows it. */
  public static long mostRows(RelNode rel) {
    if (rel instanceof Sort sort && sort.fetch instanceof RexLiteral fetch) {
      return RexLiteral.longValue(fetch);
    } else if (rel instanceof Project || rel instanceof Filter || rel instanceof Sort) {
      return mostRows(rel.getInput(0));
    }
    return rel instanceof Aggregate total && total.getGroupCount() == 0
        ? total.getGroupSets().size()
        : Long.MAX_VALUE;
  }

  /** Whether a node may give other rows each time that it is written into one statement. */
  public static boolean mayVary(RelNode rel) {
    return Nodes.isLimit(rel)
        || !Nodes.expressions(rel).stream().allMatch(Scalars::isDeterministic);
  }
}
