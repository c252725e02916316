package dev.sieve.sql.windows;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.sieve.sql.validator.ParseTrees;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.AggregatingScope;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.util.Static;

/**
 * Lets a sub-query in HAVING have window functions.
 *
 * <p>The fault: Calcite refuses a window function in HAVING, and by mistake also one in a sub-query
 * there.
 */
public final class HavingWindows {
  private HavingWindows() {}

  /** Whether the HAVING clause has window functions, all of them in sub-queries. */
  public static boolean areAllInSubQueries(SqlSelect select) {
    SqlNode having = select.getHaving();
    return having != null && hasWindow(having, true) && !hasWindow(having, false);
  }

  /** Validates the clause in every other respect, once its unknown types have been inferred. */
  public static void validate(SqlValidator validator, SqlSelect select) {
    AggregatingScope scope = (AggregatingScope) validator.getSelectScope(select);
    SqlNode having = requireNonNull(select.getHaving());

    scope.checkAggregateExpr(having, true);
    having.validate(validator, scope);
    if (!SqlTypeUtil.inBooleanFamily(validator.deriveType(scope, having))) {
      throw validator.newValidationError(having, Static.RESOURCE.havingMustBeBoolean());
    }
  }

  private static boolean hasWindow(SqlNode having, boolean inSubQueries) {
    return Iterables.any(
        ParseTrees.nodes(having, node -> inSubQueries || !node.isA(SqlKind.QUERY)),
        node -> node.getKind() == SqlKind.OVER);
  }
}
