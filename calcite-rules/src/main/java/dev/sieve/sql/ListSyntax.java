package dev.sieve.sql;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCollectionTypeNameSpec;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Recognises the ways to write a list, before any name or type is known. */
final class ListSyntax {
  private ListSyntax() {}

  /** The call with a {@link SqlListOperator} if it is a list, and otherwise as it is. */
  static SqlNode rewrite(SqlCall call) {
    SqlOperator operator = call.getOperator();
    boolean in =
        operator.equals(SqlStdOperatorTable.IN) || operator.equals(SqlStdOperatorTable.NOT_IN);
    if (!in
        && !operator.equals(SqlStdOperatorTable.SOME_EQ)
        && !operator.equals(SqlStdOperatorTable.ALL_NE)) {
      return call;
    }
    SqlNode right = call.operand(1);
    SqlNode unnested = unnestedParameter(right);
    if (unnested != null) {
      return list(
          operator,
          SqlListOperator.Form.UNNEST,
          call.operand(0),
          List.of(unnested),
          call.getParserPosition());
    }
    if (!(right instanceof SqlNodeList items)) {
      return call;
    }
    boolean array = !in && items.size() == 1;
    if (array && isArrayConstructor(items.get(0))) {
      boolean any = operator.equals(SqlStdOperatorTable.SOME_EQ);
      return list(
          any ? SqlStdOperatorTable.IN : SqlStdOperatorTable.NOT_IN,
          SqlListOperator.Form.ITEMS,
          call.operand(0),
          ((SqlCall) items.get(0)).getOperandList(),
          call.getParserPosition());
    }
    if (array && arrayParameter(items.get(0)) == null) {
      return call;
    }
    SqlListOperator.Form form = array ? SqlListOperator.Form.ARRAY : SqlListOperator.Form.ITEMS;
    return list(operator, form, call.operand(0), items, call.getParserPosition());
  }

  static SqlCall list(
      SqlOperator stock,
      SqlListOperator.Form form,
      SqlNode key,
      List<SqlNode> items,
      SqlParserPos pos) {
    ListLimit.check((long) items.size() * SqlListOperator.fields(key).size());
    SqlNodeList list = items instanceof SqlNodeList given ? given : new SqlNodeList(items, pos);
    return new SqlListOperator(stock, form).createCall(pos, key, list);
  }

  /** The parameter of {@code ?} or of {@code CAST(? AS type ARRAY)}, or else null. */
  static @Nullable SqlDynamicParam arrayParameter(SqlNode node) {
    SqlNode value = node;
    if (node.getKind() == SqlKind.CAST
        && ((SqlCall) node).operand(1) instanceof SqlDataTypeSpec type
        && type.getTypeNameSpec() instanceof SqlCollectionTypeNameSpec array
        && array.getElementTypeName() instanceof SqlBasicTypeNameSpec) {
      value = ((SqlCall) node).operand(0);
    }
    return value instanceof SqlDynamicParam parameter ? parameter : null;
  }

  private static boolean isArrayConstructor(SqlNode node) {
    return node.getKind() == SqlKind.ARRAY_VALUE_CONSTRUCTOR && ((SqlCall) node).operandCount() > 0;
  }

  /** The operand of {@code SELECT * FROM UNNEST(?)} or {@code SELECT c FROM UNNEST(?) t(c)}. */
  private static @Nullable SqlNode unnestedParameter(SqlNode query) {
    if (!(query instanceof SqlSelect select)
        || !(select.getFrom() instanceof SqlCall from)
        || !onlySelects(select)
        || !(select.getSelectList().get(0) instanceof SqlIdentifier column)) {
      return null;
    }
    List<SqlNode> parts = from.getKind() == SqlKind.AS ? from.getOperandList() : List.of(from);
    if (!(parts.get(0) instanceof SqlCall unnest)
        || !unnest.getOperator().equals(SqlStdOperatorTable.UNNEST)
        || unnest.operandCount() != 1
        || parts.size() > 3) {
      return null;
    }
    List<String> names = parts.stream().skip(1).map(SqlNode::toString).toList();
    boolean named =
        !names.isEmpty()
            && (column.names.equals(names) || column.names.equals(List.of(Util.last(names))));
    boolean star = column.isStar() && column.names.size() == 1;
    SqlNode array = unnest.operand(0);
    return (named || star) && arrayParameter(array) != null ? array : null;
  }

  private static boolean onlySelects(SqlSelect select) {
    return select.getSelectList().size() == 1
        && select.getWindowList().isEmpty()
        && !select.hasOrderBy()
        && Stream.of(
                select.getWhere(),
                select.getGroup(),
                select.getHaving(),
                select.getQualify(),
                select.getOffset(),
                select.getFetch())
            .allMatch(Objects::isNull);
  }

  /** The validator coerces the operands of IN as for {@code =}, but not those of its synonyms. */
  static void spellAsIn(SqlNode node) {
    if (node instanceof SqlBasicCall call
        && (call.getOperator().equals(SqlStdOperatorTable.SOME_EQ)
            || call.getOperator().equals(SqlStdOperatorTable.ALL_NE))
        && call.operand(1).isA(SqlKind.QUERY)) {
      call.setOperator(
          call.getKind() == SqlKind.SOME ? SqlStdOperatorTable.IN : SqlStdOperatorTable.NOT_IN);
    }
  }
}
