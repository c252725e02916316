package dev.sieve.remote.sql;

import static java.util.Objects.requireNonNull;

import dev.sieve.remote.text.InsertedRows;
import dev.sieve.remote.text.ItemSource;
import dev.sieve.remote.text.Product;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.calcite.adapter.jdbc.JdbcTable;
import org.apache.calcite.adapter.jdbc.JdbcTableScan;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableModify;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlDelete;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlInsert;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlUpdate;
import org.apache.calcite.sql.SqlUtil;

/**
 * Writes an INSERT, an UPDATE, a DELETE or a MERGE. The target's columns are qualified by its own
 * name, since not every database takes an alias there.
 */
final class ChangeWriter {
  private final StatementScope scope;
  private final TableModify change;
  private final JdbcTable target;
  private final QueryWriter queries;

  ChangeWriter(StatementScope scope, TableModify change, JdbcTable target) {
    this.scope = scope;
    this.change = change;
    this.target = target;
    this.queries = new QueryWriter(scope, Map.of());
  }

  SqlNode write() {
    if (change.isInsert()) {
      return insert();
    } else if (change.isMerge()) {
      return merge();
    }
    SelectBlock rows = targetRows(change.getInput());
    SqlNode where = Syntax.and(rows.where);
    if (change.isDelete()) {
      return new SqlDelete(Syntax.POS, target.tableName(), where, null, null);
    }
    ExpressionWriter writer = queries.expressions(change, rows.columns);
    List<SqlNode> values =
        requireNonNull(change.getSourceExpressionList()).stream()
            .map(value -> writer.toSql(null, value))
            .toList();
    return new SqlUpdate(
        Syntax.POS,
        target.tableName(),
        Syntax.names(requireNonNull(change.getUpdateColumnList())),
        new SqlNodeList(values, Syntax.POS),
        where,
        null,
        null);
  }

  private SqlNode insert() {
    RelNode input = change.getInput();
    ItemSource constants = ConstantRows.of(input);
    Product product = scope.dialect().product();
    SqlNode rows;
    // Oracle takes one row in a VALUES clause, and SQL Server a thousand.
    if (constants != null && product != Product.ORACLE && product != Product.SQL_SERVER) {
      List<RelDataType> types = List.copyOf(RelOptUtil.getFieldTypeList(input.getRowType()));
      rows = scope.place(new InsertedRows(constants, types, scope.template(target.tableName())));
    } else {
      SelectBlock block = queries.block(input);
      // A NULL takes its column's type, which Calcite may know by a name that the database does
      // not.
      List<SqlNode> list =
          block.columns.stream()
              .map(column -> column.value().get())
              .map(
                  value ->
                      SqlUtil.isNullLiteral(value, true)
                          ? SqlLiteral.createNull(Syntax.POS)
                          : value)
              .toList();
      rows = block.select(new SqlNodeList(list, Syntax.POS), List.of(), false, scope.syntax());
    }
    SqlNodeList columns = Syntax.names(change.getTable().getRowType().getFieldNames());
    return new SqlInsert(Syntax.POS, SqlNodeList.EMPTY, target.tableName(), rows, columns);
  }

  /**
   * Calcite joins the source to the target, and projects the values to insert, if any, and then, if
   * rows are updated, the target's columns and their new values.
   */
  private SqlNode merge() {
    if (!(change.getInput() instanceof Project project
        && project.getInput() instanceof Join join
        && join.getRight() instanceof JdbcTableScan)) {
      throw new Unwritable("this source and target");
    }
    SelectBlock source = queries.derive(queries.block(join.getLeft()), join.getLeft());
    List<SqlColumn> row = new ArrayList<>(source.columns);
    row.addAll(targetRows(join.getRight()).columns);
    ExpressionWriter writer = queries.expressions(project, row);
    List<RexNode> values = project.getProjects();
    List<String> updated = requireNonNull(change.getUpdateColumnList());
    List<String> columns = change.getTable().getRowType().getFieldNames();
    StringBuilder text = new StringBuilder().append("MERGE INTO %s USING %s ON (%s)");
    List<SqlNode> parts =
        new ArrayList<>(
            List.of(
                target.tableName(),
                source.from,
                queries.expressions(join, row).condition(join.getCondition())));
    for (int i = 0; i < updated.size(); i++) {
      text.append(i == 0 ? " WHEN MATCHED THEN UPDATE SET " : ", ").append("%s = %s");
      parts.add(Syntax.name(updated.get(i)));
      parts.add(writer.toSql(null, values.get(values.size() - updated.size() + i)));
    }
    if (join.getJoinType() == JoinRelType.LEFT) {
      String places = "(" + Syntax.places(columns.size()) + ")";
      text.append(" WHEN NOT MATCHED THEN INSERT ")
          .append(places)
          .append(" VALUES ")
          .append(places);
      parts.addAll(Syntax.names(columns));
      values.subList(0, columns.size()).forEach(value -> parts.add(writer.toSql(null, value)));
    }
    return Syntax.format(text.toString(), parts.toArray(SqlNode[]::new));
  }

  private SelectBlock targetRows(RelNode rel) {
    SelectBlock rows;
    if (rel instanceof Project project && !project.containsOver()) {
      rows = queries.project(targetRows(project.getInput()), project);
    } else if (rel instanceof Filter filter) {
      rows = queries.filter(targetRows(filter.getInput()), filter);
    } else if (rel instanceof JdbcTableScan scan
        && scan.jdbcTable.tableName().names.equals(target.tableName().names)) {
      rows = QueryWriter.table(scan, target.tableName(), target.jdbcTableName);
    } else {
      throw new Unwritable(rel.getRelTypeName());
    }
    // A block that had to be closed no longer reads the table itself.
    if (!(rows.from instanceof SqlIdentifier)) {
      throw new Unwritable("the rows to change");
    }
    return rows;
  }
}
