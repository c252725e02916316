package dev.sieve.remote.sql;

import static java.util.Objects.requireNonNull;

import dev.sieve.logical.Nodes;
import dev.sieve.remote.text.ItemSource;
import dev.sieve.remote.text.RemoteDialect;
import dev.sieve.remote.text.SqlTemplate;
import java.util.List;
import java.util.Map;
import org.apache.calcite.adapter.jdbc.JdbcTable;
import org.apache.calcite.adapter.jdbc.JdbcTableScan;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableModify;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.sql.SqlDelete;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlInsert;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlUpdate;
import org.apache.calcite.util.ImmutableIntList;

/** Writes whole statements. Each method throws {@link Unwritable} for one that cannot be sent. */
public final class StatementWriter {
  private StatementWriter() {}

  /**
   * A query for some columns of a tree, in the tree's order. With no column it selects a filler.
   */
  public static SqlTemplate query(RelNode tree, List<Integer> columns, RemoteDialect dialect) {
    StatementScope scope = new StatementScope(dialect, null);
    return scope.template(select(scope, tree, columns, true));
  }

  /** Where a statement takes the items from for a call of a {@link ListOperator}. */
  public static ItemSource itemsOf(RexCall list, RemoteDialect dialect) {
    return ConstantRows.ofList(list, dialect);
  }

  /** An INSERT, an UPDATE or a DELETE. */
  public static SqlTemplate change(TableModify change, RemoteDialect dialect) {
    JdbcTable target = change.getTable().unwrapOrThrow(JdbcTable.class);
    StatementScope scope = new StatementScope(dialect, target.jdbcTableName);
    SqlIdentifier table = target.tableName();
    RelNode input = change.getInput();
    if (change.isInsert()) {
      SqlNode rows = select(scope, input, ImmutableIntList.identity(Nodes.width(input)), false);
      return scope.template(
          new SqlInsert(
              Syntax.POS,
              SqlNodeList.EMPTY,
              table,
              rows,
              names(change.getTable().getRowType().getFieldNames())));
    }
    QueryWriter queries = new QueryWriter(scope, Map.of());
    SelectBlock rows = targetRows(input, target, queries);
    // A block that had to be closed no longer reads the table itself.
    if (!(rows.from instanceof SqlIdentifier) || change.isMerge()) {
      throw new Unwritable("the rows to change");
    }
    SqlNode where = Syntax.and(rows.where);
    if (change.isDelete()) {
      return scope.template(new SqlDelete(Syntax.POS, table, where, null, null));
    }
    ExpressionWriter writer = queries.expressions(change, rows.columns);
    List<SqlNode> values =
        requireNonNull(change.getSourceExpressionList()).stream()
            .map(value -> writer.toSql(null, value))
            .toList();
    return scope.template(
        new SqlUpdate(
            Syntax.POS,
            table,
            names(requireNonNull(change.getUpdateColumnList())),
            new SqlNodeList(values, Syntax.POS),
            where,
            null,
            null));
  }

  /** The columns of the target are qualified by its name, since not every DELETE takes an alias. */
  private static SelectBlock targetRows(RelNode rel, JdbcTable target, QueryWriter queries) {
    if (rel instanceof Project project && !project.containsOver()) {
      return queries.project(targetRows(project.getInput(), target, queries), project);
    } else if (rel instanceof Filter filter) {
      return queries.filter(targetRows(filter.getInput(), target, queries), filter);
    } else if (rel instanceof JdbcTableScan scan
        && scan.jdbcTable.tableName().names.equals(target.tableName().names)) {
      return QueryWriter.table(scan, target.tableName(), target.jdbcTableName);
    }
    throw new Unwritable(rel.getRelTypeName());
  }

  private static SqlNode select(
      StatementScope scope, RelNode tree, List<Integer> columns, boolean ordered) {
    SelectBlock block = new QueryWriter(scope, Map.of()).block(tree);
    List<SqlNode> list = columns.stream().map(i -> block.columns.get(i).value().get()).toList();
    SqlNodeList selected =
        new SqlNodeList(list.isEmpty() ? List.of(block.filler()) : list, Syntax.POS);
    return block.select(selected, List.of(), ordered, scope.syntax());
  }

  private static SqlNodeList names(List<String> names) {
    return new SqlNodeList(names.stream().map(Syntax::name).toList(), Syntax.POS);
  }
}
