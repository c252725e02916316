package dev.sieve.sql;

import static java.util.Objects.requireNonNull;

import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.AggregatingScope;
import org.apache.calcite.util.Static;

/**
 * Calcite refuses a window function in HAVING, and by mistake also one in a sub-query there, which
 * is legal.
 */
final class HavingWindows {
  private HavingWindows() {}

  /** Whether the HAVING clause has window functions, all of them in sub-queries. */
  static boolean areAllInSubQueries(SqlSelect select) {
    SqlNode having = select.getHaving();
    return having != null && hasWindow(having, true) && !hasWindow(having, false);
  }

  /** Validates the clause in every other respect. */
  static void validate(SieveValidator validator, SqlSelect select) {
    AggregatingScope scope = (AggregatingScope) validator.getSelectScope(select);
    SqlNode having = requireNonNull(select.getHaving());
    validator.inferUnknownTypes(
        validator.getTypeFactory().createSqlType(SqlTypeName.BOOLEAN), scope, having);
    scope.checkAggregateExpr(having, true);
    having.validate(validator, scope);
    if (!SqlTypeUtil.inBooleanFamily(validator.deriveType(scope, having))) {
      throw validator.newValidationError(having, Static.RESOURCE.havingMustBeBoolean());
    }
  }

  private static boolean hasWindow(SqlNode having, boolean inSubQueries) {
    return SqlNodes.all(having, node -> inSubQueries || !node.isA(SqlKind.QUERY))
        .anyMatch(node -> node.getKind() == SqlKind.OVER);
  }
}
