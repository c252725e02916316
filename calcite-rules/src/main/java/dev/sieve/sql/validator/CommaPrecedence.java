package dev.sieve.sql.validator;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.validate.SqlNameMatcher;

/**
 * Makes a comma in FROM bind less tightly than a RIGHT or FULL join after it.
 *
 * <p>The fault: Calcite's parser puts all of FROM together from the left. A row of {@code c}
 * without a match then comes once, and not once for each row of {@code a}.
 *
 * <pre>
 * (a, b) RIGHT JOIN c      becomes      a, (b RIGHT JOIN c)
 * </pre>
 *
 * <p>A join that names a table from before the comma has no meaning but Calcite's, and keeps it.
 */
public final class CommaPrecedence {
  private CommaPrecedence() {}

  public static SqlJoin restore(SqlJoin join, SqlNameMatcher names) {
    if (join.getJoinType() != JoinType.RIGHT && join.getJoinType() != JoinType.FULL) {
      return join;
    }
    List<SqlNode> afterComma = new ArrayList<>();
    for (SqlJoin parent = join; parent.getLeft() instanceof SqlJoin left; parent = left) {
      afterComma.add(parent.getRight());
      if (parent.getCondition() != null) {
        afterComma.add(parent.getCondition());
      }
      if (left.getJoinType() == JoinType.COMMA) {
        afterComma.add(left.getRight());
        Set<String> before = names.createSet();
        before.addAll(ParseTrees.aliases(left.getLeft()));
        if (afterComma.stream().anyMatch(node -> mayUse(node, before))) {
          return join;
        }
        parent.setLeft(left.getRight());
        left.setRight(join);
        return left;
      }
    }
    return join;
  }

  private static boolean mayUse(SqlNode root, Set<String> aliases) {
    return Iterables.any(
        ParseTrees.nodes(root, node -> true),
        node ->
            node.isA(Set.of(SqlKind.LATERAL, SqlKind.UNNEST))
                || (node instanceof SqlIdentifier name
                    && name.names.size() > 1
                    && aliases.contains(name.names.get(0))));
  }
}
