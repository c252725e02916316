package dev.sieve.sql;

import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/**
 * IN or NOT IN over a list, in a parsed statement. Calcite casts all items to one type, which can
 * round them, and makes a long list into a sub-query; it does neither to a call of this operator.
 *
 * <p>The operands are the key and a {@link SqlNodeList}. The name is that of the operator that it
 * replaces, so a call equals its copy in GROUP BY even if only one has been handed back to Calcite.
 */
final class SqlListOperator extends SqlBinaryOperator {
  /** How the list was written. */
  enum Form {
    /** {@code x IN (1, 2)} or {@code x = ANY (1, 2)}. */
    ITEMS,
    /** {@code x = 1 OR x = 2}. */
    CHAIN,
    /** {@code x = ANY (?)}. */
    ARRAY,
    /** {@code x IN (SELECT * FROM UNNEST(?))}. */
    UNNEST
  }

  private final SqlOperator stock;
  private final Form form;

  /** Replaces IN, NOT IN, {@code = ANY} or {@code <> ALL}. */
  SqlListOperator(SqlOperator stock, Form form) {
    super(stock.getName(), SqlKind.OTHER, stock.getLeftPrec(), true, null, null, null);
    this.stock = stock;
    this.form = form;
  }

  /** The fields of a key or an item. */
  static List<SqlNode> fields(SqlNode node) {
    return node.getKind() == SqlKind.ROW ? ((SqlCall) node).getOperandList() : List.of(node);
  }

  SqlOperator stock() {
    return stock;
  }

  Form form() {
    return form;
  }

  boolean hasArray() {
    return form == Form.ARRAY || form == Form.UNNEST;
  }

  boolean negated() {
    return stock.getKind() == SqlKind.NOT_IN || stock.getKind() == SqlKind.ALL;
  }

  @Override
  public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
    return new ListTyping((SieveValidator) validator, scope, (SqlBasicCall) call, this).derive();
  }
}
