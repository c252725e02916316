package dev.sieve.sql.windows;

import static java.util.Objects.requireNonNull;
import static org.apache.calcite.util.Static.RESOURCE;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.sieve.sql.validator.ParseTrees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/**
 * Writes each named window out where it is used.
 *
 * <p>The fault: {@code SqlWindow.overlay} drops a frame that is added to a named window. Calcite
 * also misses the aggregates in a WINDOW clause, and refuses a name that an outer query has too.
 *
 * <pre>
 * SUM(x) OVER (w ROWS 1 PRECEDING)     becomes     SUM(x) OVER (ORDER BY id ROWS 1 PRECEDING)
 * ... WINDOW w AS (ORDER BY id)
 * </pre>
 */
public final class NamedWindows {
  private static final int IS_ROWS = 4;
  private static final int ALLOW_PARTIAL = 7;

  private final SqlValidator validator;
  private final Set<SqlNode> done = Sets.newIdentityHashSet();
  private final Set<SqlWindow> used = Sets.newIdentityHashSet();

  private int keptWindows;

  public NamedWindows(SqlValidator validator) {
    this.validator = validator;
  }

  /** Rewrites a query as it was parsed, in place. Any other node stays as it is. */
  public void inline(@Nullable SqlNode node) {
    if (node != null) {
      inline(node, List.of());
    }
  }

  /** Returns whether the node is a query with a WINDOW clause. */
  private boolean inline(SqlNode query, List<SqlWindow> outer) {
    SqlSelect select = selectOf(query);
    if (select == null || select.getWindowList().isEmpty() || !done.add(select.getWindowList())) {
      return false;
    }
    SqlNodeList clause = select.getWindowList();
    List<SqlWindow> own = new ArrayList<>();
    for (SqlNode node : clause) {
      SqlIdentifier name = requireNonNull(((SqlWindow) node).getDeclName());
      if (find(name, own) != null) {
        throw validator.newValidationError(name, RESOURCE.duplicateWindowName());
      }
      own.add((SqlWindow) node);
    }
    List<SqlWindow> visible = Stream.concat(own.stream(), outer.stream()).toList();
    clause.clear();
    Set<SqlNode> sortKeys = Sets.newIdentityHashSet();
    if (query instanceof SqlOrderBy ordered) {
      Iterables.addAll(sortKeys, ParseTrees.nodes(ordered.orderList, n -> !n.isA(SqlKind.QUERY)));
    }

    for (SqlNode node : ParseTrees.nodes(query, part -> part == query || !inline(part, visible))) {
      if (node instanceof SqlCall over && over.getKind() == SqlKind.OVER) {
        SqlNode window = over.operand(1);
        SqlWindow whole = (SqlWindow) ParseTrees.copy(resolve(window, visible, 0), new HashMap<>());
        if (window instanceof SqlIdentifier
            && sortKeys.contains(over)
            && usesAlias(whole, select)) {
          throw new UnsupportedOperationException(
              "In ORDER BY, an alias of the select list hides a column of the window "
                  + window
                  + ". Put the table's name before that column");
        }
        over.setOperand(1, whole);
      }
    }
    // A window that nothing uses stays, for Calcite to check, under a name that no other has.
    for (SqlWindow window : own.stream().filter(w -> !used.contains(w)).toList()) {
      SqlWindow whole = resolve(window, visible, 0);
      if (clause.stream().noneMatch(other -> other.equalsDeep(whole, Litmus.IGNORE))) {
        whole.setDeclName(new SqlIdentifier("$WINDOW" + keptWindows++, window.getParserPosition()));
        clause.add(whole);
      }
    }
    return true;
  }

  private boolean usesAlias(SqlWindow window, SqlSelect select) {
    List<String> aliases =
        select.getSelectList().stream()
            .filter(item -> item.getKind() == SqlKind.AS)
            .map(item -> SqlValidatorUtil.alias(item, 0))
            .toList();
    return Iterables.any(
        ParseTrees.nodes(window, node -> true),
        node ->
            node instanceof SqlIdentifier name
                && name.isSimple()
                && validator.getCatalogReader().nameMatcher().indexOf(aliases, name.getSimple())
                    >= 0);
  }

  /** The SELECT of a query, whose ORDER BY the parser keeps around it. */
  private static @Nullable SqlSelect selectOf(SqlNode query) {
    SqlNode body = query;
    if (query instanceof SqlOrderBy ordered) {
      body = ordered.query instanceof SqlWith with ? with.body : ordered.query;
    }
    return body instanceof SqlSelect select ? select : null;
  }

  /** Returns a new window that has no name and refers to none. */
  private SqlWindow resolve(SqlNode node, List<SqlWindow> visible, int depth) {
    if (node instanceof SqlIdentifier name) {
      SqlWindow named = find(name, visible);
      // A chain that is longer than the list has come back to a window.
      if (named == null || depth > visible.size()) {
        throw validator.newValidationError(name, RESOURCE.windowNotFound(name.toString()));
      }
      used.add(named);
      return resolve(named, visible, depth + 1);
    }
    SqlWindow window = (SqlWindow) node;
    SqlIdentifier base = window.getRefName();
    SqlWindow keys =
        base == null ? window : window.overlay(resolve(base, visible, depth), validator);
    return SqlWindow.create(
        null,
        null,
        keys.getPartitionList(),
        keys.getOrderList(),
        window.operand(IS_ROWS),
        window.getLowerBound(),
        window.getUpperBound(),
        window.operand(ALLOW_PARTIAL),
        window.getExclude(),
        window.getParserPosition());
  }

  private @Nullable SqlWindow find(SqlIdentifier name, List<SqlWindow> windows) {
    SqlNameMatcher names = validator.getCatalogReader().nameMatcher();
    return windows.stream()
        .filter(window -> names.matches(String.valueOf(window.getDeclName()), name.toString()))
        .findFirst()
        .orElse(null);
  }
}
