package dev.sieve.remote.catalog;

import dev.sieve.logical.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.adapter.jdbc.JdbcTable;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlInsert;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.validate.SqlNameMatcher;

/**
 * Stands for a column that an INSERT into a remote table does not name. Calcite would store NULL
 * there, in place of the column's default.
 */
public final class OmittedColumn extends SqlSpecialOperator {
  private static final OmittedColumn INSTANCE = new OmittedColumn();

  private OmittedColumn() {
    super("OMITTED", SqlKind.OTHER);
  }

  /** The rows of an INSERT, which have all of the table's columns, with the omitted ones marked. */
  public static RelNode mark(
      RelNode rows, SqlInsert insert, RelOptTable target, SqlNameMatcher matcher) {
    SqlNodeList named = insert.getTargetColumnList();
    if (named == null || target.unwrap(JdbcTable.class) == null) {
      return rows;
    }
    List<String> names = SqlIdentifier.simpleNames(named);
    List<RexNode> values =
        new ArrayList<>(
            rows instanceof Project project ? project.getProjects() : Nodes.fields(rows));
    for (RelDataTypeField column : target.getRowType().getFieldList()) {
      if (matcher.indexOf(names, column.getName()) < 0) {
        RelDataType type = values.get(column.getIndex()).getType();
        values.set(column.getIndex(), Nodes.rex(rows).makeCall(type, INSTANCE, List.of()));
      }
    }
    if (values.stream().noneMatch(OmittedColumn::is)) {
      return rows;
    }
    return rows instanceof Project project
        ? project.copy(rows.getTraitSet(), project.getInput(), values, rows.getRowType())
        : LogicalProject.create(rows, List.of(), values, rows.getRowType(), Set.of());
  }

  public static boolean is(RexNode value) {
    return value instanceof RexCall call
        && (call.getOperator() instanceof OmittedColumn
            || (call.isA(SqlKind.CAST) && is(call.operands.get(0))));
  }

  /** A host that plans without Sieve's phases gets what Calcite would have written. */
  @Override
  public void unparse(SqlWriter writer, SqlCall call, int leftPrec, int rightPrec) {
    writer.keyword("NULL");
  }
}
