package dev.sieve.remote.sql;

import static java.util.Objects.requireNonNull;

import dev.sieve.logical.Nodes;
import dev.sieve.remote.catalog.OmittedColumn;
import dev.sieve.remote.catalog.RemoteColumn;
import dev.sieve.remote.product.Capability;
import dev.sieve.remote.text.InsertedRows;
import dev.sieve.remote.text.ItemSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.adapter.jdbc.JdbcTable;
import org.apache.calcite.adapter.jdbc.JdbcTableScan;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableModify;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlDelete;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlUpdate;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Writes an INSERT, an UPDATE, a DELETE or a MERGE. The target's columns are qualified by its own
 * name, since not every database takes an alias there.
 */
final class ChangeWriter {
  private final StatementScope scope;
  private final JdbcTable target;
  private final QueryWriter queries;

  /** The target's columns that have been written since this was cleared. */
  private final Set<String> read = new HashSet<>();

  /** One item of a SET clause, and the target's columns that its value reads. */
  private record Assignment(String column, SqlNode value, Set<String> read) {}

  ChangeWriter(StatementScope scope, JdbcTable target) {
    this.scope = scope;
    this.target = target;
    this.queries = new QueryWriter(scope, Map.of());
  }

  SqlNode write(TableModify change) {
    if (change.isMerge()) {
      return merge(change);
    } else if (hasNoRows(change.getInput())) {
      // The database still checks that the table may be changed.
      SqlNode never = Syntax.format("1 = 0");
      SqlNode column =
          Syntax.name(change.isDelete() ? "" : requireNonNull(change.getUpdateColumnList()).get(0));
      return change.isDelete()
          ? Syntax.format("DELETE FROM %s WHERE %s", target.tableName(), never)
          : Syntax.format(
              "UPDATE %s SET %s = %s WHERE %s", target.tableName(), column, column, never);
    }
    SelectBlock rows = targetRows(change.getInput());
    SqlNode where = Syntax.and(rows.where);
    if (change.isDelete()) {
      return new SqlDelete(Syntax.POS, target.tableName(), where, null, null);
    }
    List<Assignment> assignments = new ArrayList<>();
    for (String column : requireNonNull(change.getUpdateColumnList())) {
      read.clear();
      RexNode value = requireNonNull(change.getSourceExpressionList()).get(assignments.size());
      SqlNode sql =
          stored(value, column(change, column), queries.expressions(change, rows.columns));
      assignments.add(new Assignment(column, sql, Set.copyOf(read)));
    }
    if (scope.dialect().has(Capability.ASSIGNS_IN_ORDER)) {
      assignments = readersFirst(assignments);
    }
    return new SqlUpdate(
        Syntax.POS,
        target.tableName(),
        Syntax.names(assignments.stream().map(Assignment::column).toList()),
        new SqlNodeList(assignments.stream().map(Assignment::value).toList(), Syntax.POS),
        where,
        null,
        null);
  }

  /** An order in which no value reads a column that has been assigned. */
  private List<Assignment> readersFirst(List<Assignment> assignments) {
    List<Assignment> left = new ArrayList<>(assignments);
    List<Assignment> ordered = new ArrayList<>();
    while (!left.isEmpty()) {
      Assignment next =
          left.stream()
              .filter(
                  a -> left.stream().allMatch(b -> b.equals(a) || !b.read().contains(a.column())))
              .findFirst()
              .orElseThrow(
                  () ->
                      new Unwritable(
                          "columns that are assigned from each other, since "
                              + scope.dialect().product()
                              + " would read the new value of one"));
      left.remove(next);
      ordered.add(next);
    }
    return ordered;
  }

  SqlNode insert(List<RelDataTypeField> columns, RelNode input) {
    SqlNodeList names = Syntax.names(columns.stream().map(RelDataTypeField::getName).toList());
    return Syntax.format(
        "INSERT INTO %s (%s) %s",
        target.tableName(),
        Syntax.format(Syntax.places(names.size()), names.toArray(SqlNode[]::new)),
        rows(columns, input, names));
  }

  /** Values take their columns' types only in a VALUES clause, so they go as one if they can. */
  private SqlNode rows(List<RelDataTypeField> columns, RelNode input, SqlNodeList names) {
    boolean several = scope.dialect().has(Capability.INSERTED_ROWS);
    ItemSource constants = ConstantRows.of(input);
    if (constants != null && several) {
      List<RelDataType> types = new ArrayList<>(RelOptUtil.getFieldTypeList(input.getRowType()));
      for (int i = 0; i < types.size(); i++) {
        if (RemoteColumn.isZoned(target, columns.get(i)) && SqlTypeUtil.isTimestamp(types.get(i))) {
          types.set(i, input.getCluster().getTypeFactory().createSqlType(SqlTypeName.TIMESTAMP_TZ));
        }
      }
      SelectBlock none = new SelectBlock(target.tableName(), List.of());
      SqlNode nothing = none.select(names, List.of(Syntax.format("1 = 0")), false, scope.dialect());
      return scope.place(new InsertedRows(constants, types, scope.template(nothing)));
    }
    List<List<RexNode>> tuples = ConstantRows.tuples(input);
    if (tuples != null && !tuples.isEmpty() && (several || tuples.size() == 1)) {
      ExpressionWriter writer = queries.expressions(input, List.of());
      List<SqlNode> rows = new ArrayList<>();
      for (List<RexNode> tuple : tuples) {
        SqlNode[] values = new SqlNode[tuple.size()];
        Arrays.setAll(values, i -> stored(tuple.get(i), columns.get(i), writer));
        rows.add(Syntax.format("(" + Syntax.places(values.length) + ")", values));
      }
      return Syntax.format("VALUES " + Syntax.places(rows.size()), rows.toArray(SqlNode[]::new));
    }
    SelectBlock block = queries.block(input);
    List<SqlNode> list = new ArrayList<>();
    for (SqlColumn column : block.columns) {
      RexNode value =
          input instanceof Project project ? project.getProjects().get(list.size()) : null;
      // A constant takes its column's type, which Calcite may know by a name that the database does
      // not.
      list.add(
          value != null && isPlainValue(Casts.withoutIdle(value))
              ? stored(value, columns.get(list.size()), queries.expressions(input, List.of()))
              : column.value().get());
    }
    SqlNode query =
        block.select(new SqlNodeList(list, Syntax.POS), List.of(), true, scope.dialect());
    // Any table may be a view of the target.
    return scope.dialect().has(Capability.READS_OWN_INSERTS)
            && Nodes.any(input, Union.class::isInstance)
            && Nodes.any(input, JdbcTableScan.class::isInstance)
        ? Syntax.format("WITH inserted AS MATERIALIZED (%s) SELECT * FROM inserted", query)
        : query;
  }

  /**
   * Calcite joins the source to the target, and projects the values to insert, if any, and then, if
   * rows are updated, the target's columns and their new values.
   */
  private SqlNode merge(TableModify change) {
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
      parts.add(
          stored(
              values.get(values.size() - updated.size() + i),
              column(change, updated.get(i)),
              writer));
    }
    if (join.getJoinType() == JoinRelType.LEFT) {
      List<RelDataTypeField> columns =
          change.getTable().getRowType().getFieldList().stream()
              .filter(column -> !OmittedColumn.is(values.get(column.getIndex())))
              .toList();
      String places = "(" + Syntax.places(columns.size()) + ")";
      text.append(" WHEN NOT MATCHED THEN INSERT ")
          .append(places)
          .append(" VALUES ")
          .append(places);
      columns.forEach(column -> parts.add(Syntax.name(column.getName())));
      columns.forEach(column -> parts.add(stored(values.get(column.getIndex()), column, writer)));
    }
    return Syntax.format(text.toString(), parts.toArray(SqlNode[]::new));
  }

  /** A value for a column. A constant takes the column's type there. */
  private SqlNode stored(RexNode value, RelDataTypeField column, ExpressionWriter writer) {
    RexNode bare = Casts.withoutIdle(value);
    if (RemoteColumn.isZoned(target, column)) {
      return writer.times().beside(value, SqlTypeName.TIMESTAMP_TZ);
    }
    return isPlainValue(bare)
        ? writer.constant(bare, bare.getType(), false)
        : writer.column(bare).value().get();
  }

  private static boolean isPlainValue(RexNode node) {
    return node instanceof RexLiteral || node instanceof RexDynamicParam || NullCalls.isNull(node);
  }

  private static RelDataTypeField column(TableModify change, String name) {
    return requireNonNull(change.getTable().getRowType().getField(name, true, false));
  }

  private static boolean hasNoRows(RelNode rel) {
    return rel instanceof Values values
        ? Values.isEmpty(values)
        : (rel instanceof Project || rel instanceof Filter) && hasNoRows(rel.getInput(0));
  }

  private SelectBlock targetRows(RelNode rel) {
    SelectBlock rows;
    if (rel instanceof Project project && !project.containsOver()) {
      rows = queries.project(targetRows(project.getInput()), project);
    } else if (rel instanceof Filter filter) {
      rows = queries.filter(targetRows(filter.getInput()), filter);
    } else if (rel instanceof JdbcTableScan scan
        && scan.jdbcTable.tableName().names.equals(target.tableName().names)) {
      rows =
          QueryWriter.table(
              scan,
              target.tableName(),
              name -> {
                read.add(name);
                return Syntax.name(target.jdbcTableName, name);
              });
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
