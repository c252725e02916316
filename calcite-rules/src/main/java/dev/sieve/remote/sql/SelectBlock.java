package dev.sieve.remote.sql;

import dev.sieve.remote.text.RemoteDialect;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** The clauses of one SELECT, which take in plan nodes for as long as SQL's order allows. */
final class SelectBlock {
  /** A key of the ORDER BY clause. Its direction's field index has no meaning. */
  record SortKey(SqlColumn column, RelFieldCollation direction, boolean nullable) {}

  SqlNode from;
  List<SqlColumn> columns;
  final List<SqlNode> where = new ArrayList<>();
  final List<SqlNode> having = new ArrayList<>();

  /** Null if the block does not aggregate, and empty if it gives one total. */
  @Nullable List<SqlNode> groupBy;

  /** The order of the rows. It is written only under a limit, or at the top of the statement. */
  List<SortKey> orderBy = List.of();

  @Nullable SqlNode offset;
  @Nullable SqlNode fetch;

  /** Whether a column is a window function, or has another value each time it is written. */
  boolean sealed;

  boolean subQueryInWhere;

  SelectBlock(SqlNode from, List<SqlColumn> columns) {
    this.from = from;
    this.columns = columns;
  }

  boolean isLimited() {
    return offset != null || fetch != null;
  }

  boolean isTotal() {
    return groupBy != null && groupBy.isEmpty();
  }

  boolean isJoined() {
    return from instanceof SqlJoin;
  }

  /** Whether it has only FROM, WHERE and expressions of single rows. */
  boolean isPlain() {
    return groupBy == null && !isLimited() && !sealed;
  }

  boolean hasOnlyNames() {
    return columns.stream().allMatch(SqlColumn::isName);
  }

  /** What to select if no column is needed. A total is one only if it has an aggregate. */
  SqlNode filler() {
    return isTotal()
        ? SqlStdOperatorTable.COUNT.createCall(Syntax.POS, SqlIdentifier.STAR)
        : Syntax.number(1);
  }

  /** The block as a query with this select list, and this condition beside its own. */
  SqlSelect select(
      SqlNodeList list, List<SqlNode> conditions, boolean ordered, RemoteDialect dialect) {
    List<SqlNode> all = new ArrayList<>(where);
    all.addAll(conditions);
    List<SqlNode> keys = new ArrayList<>();
    if (ordered || isLimited()) {
      orderBy.forEach(
          key ->
              keys.addAll(
                  Syntax.sortKeys(
                      key.column().value().get(), key.direction(), key.nullable(), dialect)));
    }
    return new SqlSelect(
        Syntax.POS,
        SqlNodeList.EMPTY,
        list,
        from,
        Syntax.and(all),
        groupBy == null || groupBy.isEmpty() ? null : new SqlNodeList(groupBy, Syntax.POS),
        Syntax.and(having),
        SqlNodeList.EMPTY,
        null,
        keys.isEmpty() ? null : new SqlNodeList(keys, Syntax.POS),
        offset,
        fetch,
        SqlNodeList.EMPTY);
  }
}
