package dev.sieve.sql.validator;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * Puts something around a query in the three places where Calcite fails on a bare one.
 *
 * <pre>
 * ON (SELECT ...)                           ON (SELECT ...) IS TRUE
 * x IN (VALUES (o.y))           become      x IN (SELECT * FROM (VALUES (o.y)))
 * (q LIMIT 3) ORDER BY a                    SELECT * FROM (q LIMIT 3) ORDER BY a
 * </pre>
 *
 * <p>The faults: it takes the first for a table, loses the scope of the second when it qualifies
 * its names, and cannot put the rewritten inner query into the third.
 */
public final class BareQueries {
  private static final int JOIN_CONDITION = 5;

  private static final Set<SqlKind> TESTS =
      Set.of(
          SqlKind.IN,
          SqlKind.NOT_IN,
          SqlKind.SOME,
          SqlKind.ALL,
          SqlKind.EXISTS,
          SqlKind.UNIQUE,
          SqlKind.ARRAY_QUERY_CONSTRUCTOR,
          SqlKind.MAP_QUERY_CONSTRUCTOR,
          SqlKind.MULTISET_QUERY_CONSTRUCTOR);

  private BareQueries() {}

  /** Rewrites a node as it was parsed. */
  public static SqlNode enclose(SqlNode node) {
    if (node instanceof SqlJoin join) {
      SqlNode on = join.getCondition();
      if (on != null && on.isA(SqlKind.QUERY)) {
        join.setOperand(
            JOIN_CONDITION, SqlStdOperatorTable.IS_TRUE.createCall(on.getParserPosition(), on));
      }
    } else if (node instanceof SqlOrderBy outer && outer.query instanceof SqlOrderBy inner) {
      return enclose(merge(outer, inner));
    } else if (node instanceof SqlCall test && test.isA(TESTS)) {
      int last = test.operandCount() - 1;
      if (test.operand(last).isA(SqlKind.QUERY) && isRespelled(test.operand(last))) {
        test.setOperand(last, selectFrom(withOwnNames(test.operand(last))));
      }
    }
    return node;
  }

  /** An order without a limit is the outer query's, unless that has its own. */
  private static SqlOrderBy merge(SqlOrderBy outer, SqlOrderBy inner) {
    boolean limited = inner.offset != null || inner.fetch != null;
    return new SqlOrderBy(
        outer.getParserPosition(),
        limited ? selectFrom(inner) : inner.query,
        limited || !outer.orderList.isEmpty() ? outer.orderList : inner.orderList,
        outer.offset,
        outer.fetch);
  }

  /** Whether it has a name or a typed literal outside any SELECT, which validation replaces. */
  private static boolean isRespelled(SqlNode query) {
    return Iterables.any(
        ParseTrees.nodes(
            query,
            node ->
                !(node instanceof SqlSelect
                        || node instanceof SqlWith
                        || node instanceof SqlOrderBy)
                    && node.getKind() != SqlKind.EXPLICIT_TABLE),
        node -> node instanceof SqlIdentifier || node instanceof SqlUnknownLiteral);
  }

  /** Calcite would name the columns of a VALUES after the outer columns that they are. */
  private static SqlNode withOwnNames(SqlNode query) {
    if (query.getKind() != SqlKind.VALUES) {
      return query;
    }
    SqlParserPos pos = query.getParserPosition();
    List<SqlNode> operands = new ArrayList<>(List.of(query, new SqlIdentifier("$VALUES", pos)));
    for (int i = 0; i < ((SqlCall) query).<SqlCall>operand(0).operandCount(); i++) {
      operands.add(new SqlIdentifier(SqlUtil.deriveAliasFromOrdinal(i), pos));
    }
    return SqlStdOperatorTable.AS.createCall(pos, operands);
  }

  private static SqlSelect selectFrom(SqlNode query) {
    SqlParserPos pos = query.getParserPosition();
    SqlNodeList star = SqlNodeList.of(SqlIdentifier.star(pos));
    return new SqlSelect(
        pos, null, star, query, null, null, null, null, null, null, null, null, null);
  }
}
