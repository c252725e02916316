package dev.sieve.remote.sql;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** A query in a FROM clause: one block, or a set operation. It selects a column once it is read. */
final class DerivedTable {
  private final String alias;
  private final List<SelectBlock> branches;
  private final List<SqlNodeList> lists = new ArrayList<>();
  private final IdentityHashMap<SqlColumn, SqlNode> exported = new IdentityHashMap<>();
  private final IdentityHashMap<SqlColumn, SqlNode> exportedForComparison = new IdentityHashMap<>();
  private int width;

  private DerivedTable(StatementScope scope, List<SelectBlock> branches) {
    this.alias = scope.newAlias();
    this.branches = branches;
    for (SelectBlock branch : branches) {
      lists.add(SqlNodeList.of(Syntax.as(branch.filler(), "c")));
    }
  }

  /** A new block that reads this one, and gives the same rows in the same order. */
  static SelectBlock of(StatementScope scope, SelectBlock block) {
    DerivedTable table = new DerivedTable(scope, List.of(block));
    SqlNode query = block.select(table.lists.get(0), List.of(), false, scope.dialect());
    SelectBlock outer = table.readBy(query, block.columns.stream().map(table::column).toList());
    outer.orderBy =
        block.orderBy.stream()
            .map(
                key ->
                    new SelectBlock.SortKey(
                        table.column(key.column()), key.direction(), key.nullable()))
            .toList();
    return outer;
  }

  /**
   * A new block that reads a set operation on blocks that have no limit.
   *
   * @param exact whether each column is a decimal, and so may be an {@link ExactTime}
   */
  static SelectBlock of(
      StatementScope scope, SqlOperator operator, List<SelectBlock> branches, List<Boolean> exact) {
    DerivedTable table = new DerivedTable(scope, branches);
    List<SqlNode> selects = new ArrayList<>();
    for (int i = 0; i < branches.size(); i++) {
      selects.add(branches.get(i).select(table.lists.get(i), List.of(), false, scope.dialect()));
    }
    List<SqlColumn> columns = new ArrayList<>();
    for (int i = 0; i < branches.get(0).columns.size(); i++) {
      int index = i;
      java.util.function.Supplier<SqlNode> name =
          Suppliers.memoize(() -> table.export(branch -> branch.columns.get(index).value().get()));
      Set<@Nullable SqlTypeName> times = new HashSet<>();
      branches.forEach(branch -> times.add(branch.columns.get(index).time()));
      // Beside other timestamps, instants are the database's to convert.
      if (times.size() > 1 && exact.get(index)) {
        throw new Unwritable("a set operation on times with all their digits");
      }
      columns.add(
          SqlColumn.named(name).withTime(times.size() == 1 ? times.iterator().next() : null));
    }
    if (!operator.equals(SqlStdOperatorTable.UNION_ALL)) {
      // Every column tells rows apart, whether it is read or not.
      columns.forEach(column -> requireNonNull(column.value().get()));
    }
    SqlNode query =
        selects.stream().reduce((a, b) -> operator.createCall(Syntax.POS, a, b)).orElseThrow();
    return table.readBy(query, columns);
  }

  private SelectBlock readBy(SqlNode query, List<SqlColumn> columns) {
    return new SelectBlock(Syntax.as(query, alias), columns);
  }

  private SqlColumn column(SqlColumn inner) {
    java.util.function.Supplier<SqlNode> value =
        () -> exported.computeIfAbsent(inner, c -> export(branch -> c.value().get()));
    return inner.compared().equals(inner.value())
        ? SqlColumn.named(value).withTime(inner.time())
        : new SqlColumn(
            value,
            () ->
                exportedForComparison.computeIfAbsent(
                    inner, c -> export(branch -> c.compared().get())),
            SqlColumn.Form.NAME,
            1,
            inner.time());
  }

  private SqlNode export(java.util.function.Function<SelectBlock, SqlNode> expression) {
    String name = "c" + width;
    for (int i = 0; i < branches.size(); i++) {
      SqlNode item = Syntax.as(expression.apply(branches.get(i)), name);
      if (width == 0 && !(branches.size() == 1 && branches.get(i).isTotal())) {
        lists.get(i).set(0, item);
      } else {
        lists.get(i).add(item);
      }
    }
    width++;
    return Syntax.name(alias, name);
  }
}
