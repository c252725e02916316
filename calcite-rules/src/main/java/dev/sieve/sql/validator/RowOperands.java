package dev.sieve.sql.validator;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/**
 * Spells tests of ROW values as Calcite can take them.
 *
 * <p>The fault: Calcite takes {@code (a, NULL) IS NOT NULL} for TRUE. And on the left of {@code IN
 * (SELECT ...)} it knows a row only by its constructor, with one field for each of the query's
 * columns.
 */
public final class RowOperands {
  private RowOperands() {}

  /** Turns {@code (a, b) IS NULL} into {@code a IS NULL AND b IS NULL}, and IS NOT NULL alike. */
  public static SqlNode testFields(SqlNode node) {
    if (!(node instanceof SqlCall test)
        || !(test.getKind() == SqlKind.IS_NULL || test.getKind() == SqlKind.IS_NOT_NULL)
        || test.operand(0).getKind() != SqlKind.ROW) {
      return node;
    }
    SqlParserPos at = test.getParserPosition();
    return test.<SqlCall>operand(0).getOperandList().stream()
        .<SqlNode>map(field -> test.getOperator().createCall(at, field))
        .reduce((first, second) -> SqlStdOperatorTable.AND.createCall(at, first, second))
        .orElse(node);
  }

  /** Gives the row on the left of IN, SOME or ALL as many fields as the sub-query has columns. */
  public static void fitToQuery(SqlCall call, SqlValidatorScope scope) {
    if (!call.operand(1).isA(SqlKind.QUERY) || call.operand(0) instanceof SqlDynamicParam) {
      return;
    }
    SqlNode left = call.operand(0);
    RelDataType row = scope.getValidator().deriveType(scope, left);
    if (!row.isStruct()) {
      return;
    }
    List<RelDataTypeField> columns =
        scope.getValidator().deriveType(scope, call.operand(1)).getFieldList();
    SqlParserPos at = left.getParserPosition();
    boolean wrapped = row.getFieldCount() == 1 && left.getKind() == SqlKind.ROW;
    if (columns.size() == 1 && columns.get(0).getType().isStruct() && !wrapped) {
      call.setOperand(0, SqlStdOperatorTable.ROW.createCall(at, left));
    } else if (left.getKind() != SqlKind.ROW) {
      List<SqlNode> fields = new ArrayList<>();
      for (String name : row.getFieldNames()) {
        fields.add(SqlStdOperatorTable.DOT.createCall(at, left, new SqlIdentifier(name, at)));
      }
      call.setOperand(0, SqlStdOperatorTable.ROW.createCall(at, fields));
    }
  }
}
