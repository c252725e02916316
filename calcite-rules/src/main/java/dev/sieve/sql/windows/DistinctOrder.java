package dev.sieve.sql.windows;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.sieve.sql.validator.ParseTrees;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.util.Litmus;

/**
 * Lets a SELECT DISTINCT be ordered by one of its window functions.
 *
 * <p>The fault: Calcite looks for the function's arguments in the select list before it looks for
 * the function itself.
 */
public final class DistinctOrder {
  private static final Set<SqlKind> DIRECTIONS =
      Set.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST);

  private DistinctOrder() {}

  /**
   * Validates an ORDER BY clause.
   *
   * @param stock validates the clause that the query has when it is called
   */
  public static void validate(SqlValidator validator, SqlSelect select, Runnable stock) {
    SqlNodeList order = select.getOrderList();
    if (!select.isDistinct()
        || order == null
        || order.isEmpty()
        || !hasWindow(select.getSelectList())) {
      stock.run();
      return;
    }
    SqlNodeList validated = new SqlNodeList(order.getParserPosition());
    for (SqlNode item : order) {
      SqlNode expanded = validator.expand(item, validator.getOrderScope(select));
      if (isSelectedWindow(validator, select, expanded)) {
        validated.add(expanded);
      } else {
        select.setOrderBy(SqlNodeList.of(item));
        stock.run();
        validated.add(requireNonNull(select.getOrderList()).get(0));
      }
    }
    select.setOrderBy(validated);
  }

  private static boolean isSelectedWindow(SqlValidator validator, SqlSelect select, SqlNode item) {
    if (item.isA(DIRECTIONS)) {
      return isSelectedWindow(validator, select, ((SqlCall) item).operand(0));
    }
    SqlNode key = validator.expandOrderExpr(select, item);
    return hasWindow(key)
        && requireNonNull(
                requireNonNull(validator.getRawSelectScope(select)).getExpandedSelectList())
            .stream()
            .anyMatch(column -> SqlUtil.stripAs(column).equalsDeep(key, Litmus.IGNORE));
  }

  private static boolean hasWindow(SqlNode expression) {
    return Iterables.any(
        ParseTrees.nodes(expression, node -> !node.isA(SqlKind.QUERY)),
        node -> node.getKind() == SqlKind.OVER);
  }
}
