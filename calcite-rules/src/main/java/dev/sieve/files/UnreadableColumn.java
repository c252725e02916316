package dev.sieve.files;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.SieveException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.impl.ScalarFunctionImpl;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.validate.SqlUserDefinedFunction;

/**
 * Makes a query fail only if it uses a column that has no SQL type.
 *
 * <p>A scan cannot tell, since Calcite's operators often carry columns that they never look at. So
 * the scan fills the column with one of these, and a projection above it throws its error. Calcite
 * trims that projection away from a query that has no use for the column.
 */
public final class UnreadableColumn {
  private static final SqlOperator FAIL =
      new SqlUserDefinedFunction(
          new SqlIdentifier("UNREADABLE", SqlParserPos.ZERO),
          SqlKind.OTHER_FUNCTION,
          ReturnTypes.ARG0,
          null,
          null,
          requireNonNull(ScalarFunctionImpl.create(UnreadableColumn.class, "fail")));

  private final String message;

  UnreadableColumn(String message) {
    this.message = message;
  }

  /** Throws the error that the column holds. Generated code calls it. */
  public static Object fail(Object error) {
    throw new SieveException(SieveException.Reason.BAD_INPUT, ((UnreadableColumn) error).message);
  }

  @Override
  public String toString() {
    return message;
  }

  /** Puts the projection on a scan of a table that has such columns. */
  static RelNode guard(RelNode scan, List<Integer> unreadable) {
    RexBuilder rex = scan.getCluster().getRexBuilder();
    List<RexNode> columns = new ArrayList<>(rex.identityProjects(scan.getRowType()));
    for (int column : unreadable) {
      RexNode error = columns.get(column);
      columns.set(column, rex.makeCall(error.getType(), FAIL, List.of(error)));
    }
    return LogicalProject.create(scan, List.of(), columns, scan.getRowType(), Set.of());
  }
}
