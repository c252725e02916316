package dev.sieve.ordering;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Ordering;
import dev.sieve.data.DuckDbTables;
import dev.sieve.data.HeapTable;
import dev.sieve.embedding.Jdbc;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.adapter.enumerable.EnumerableLimit;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.runtime.Hook;
import org.jspecify.annotations.Nullable;

/**
 * A snowflake with true statistics: SALE refers to ITEM and STORE, and STORE to CITY. Some stores
 * have no staff, and the code of such a store is not a number. No sale is in one of them.
 */
final class Shop implements AutoCloseable {
  private static final Map<String, HeapTable> ROWS =
      Map.of(
          "SALE",
          table(
              "ID INTEGER, ITEM INTEGER NULL, STORE INTEGER, YR INTEGER, QTY INTEGER",
              20_000,
              i ->
                  new @Nullable Object[] {
                    i, i % 97 == 0 ? null : i % 200, i % 1000, 2000 + i % 7, i % 11
                  }),
          "ITEM",
          table(
              "ID BIGINT, NAME VARCHAR(10), KIND INTEGER",
              200,
              i -> new Object[] {(long) i, "i" + i, i % 4}),
          "STORE",
          table(
              "ID INTEGER, CITY INTEGER, STAFF INTEGER, CODE VARCHAR(10)",
              2000,
              i ->
                  new Object[] {i, i % 20, i < 1000 ? 1 + i % 5 : 0, i < 1000 ? "" + i : "closed"}),
          "CITY",
          table(
              "ID INTEGER, NAME VARCHAR(10), AREA DOUBLE",
              20,
              i -> new Object[] {i, "c" + i, (double) i}));

  private final Map<String, DescribedTable> tables =
      Map.copyOf(Maps.transformValues(ROWS, DescribedTable::truthful));
  private final Connection duckDb;

  Shop() throws SQLException {
    duckDb = DuckDbTables.open(ROWS);
  }

  private static HeapTable table(String columns, int rows, IntFunction<@Nullable Object[]> row) {
    return HeapTable.of(columns, IntStream.range(0, rows).mapToObj(row).toList());
  }

  DescribedTable table(String name) {
    return requireNonNull(tables.get(name));
  }

  Connection connect(String properties) throws SQLException {
    Connection connection = DriverManager.getConnection("jdbc:sieve:" + properties);
    tables.forEach(connection.unwrap(CalciteConnection.class).getRootSchema()::add);
    return connection;
  }

  /** Checks a query's answer against DuckDB's, and returns the {@link #outline} of its plan. */
  String check(String sql) throws SQLException {
    try (Connection sieve = connect("")) {
      assertEquals(
          Jdbc.rows(duckDb, sql.replace("rand()", "random()")), Jdbc.rows(sieve, sql), sql);
      return outline(sieve, sql);
    }
  }

  /**
   * A plan in one line, without projections and sorts: {@code group(filter(A) semi B)}. An inner
   * join is {@code +}, or {@code x} if it has no condition, and has its inputs in alphabetical
   * order.
   */
  static String outline(Connection connection, String sql) throws SQLException {
    return outline(plan(connection, sql));
  }

  static RelNode plan(Connection connection, String sql) throws SQLException {
    List<RelNode> plans = new ArrayList<>();
    Consumer<RelRoot> keep = root -> plans.add(root.rel);
    Hook.Closeable hook = Hook.PLAN_BEFORE_IMPLEMENTATION.addThread(keep);
    try (hook) {
      connection.prepareStatement(sql).close();
    }
    return Iterables.getLast(plans);
  }

  private static String outline(RelNode rel) {
    List<String> inputs = rel.getInputs().stream().map(Shop::outline).toList();
    if (inputs.isEmpty()) {
      return rel.getTable() == null
          ? "values"
          : Iterables.getLast(rel.getTable().getQualifiedName());
    }
    if (rel instanceof Join join) {
      boolean inner = join.getJoinType() == JoinRelType.INNER;
      String type =
          !inner ? join.getJoinType().lowerName : join.getCondition().isAlwaysTrue() ? "x" : "+";
      return "("
          + String.join(" " + type + " ", inner ? Ordering.natural().sortedCopy(inputs) : inputs)
          + ")";
    }
    String name = name(rel);
    String all = String.join(", ", inputs);
    return name.isEmpty() || all.startsWith(name + "(")
        ? all
        : name + (inputs.size() == 1 && all.startsWith("(") ? all : "(" + all + ")");
  }

  private static String name(RelNode rel) {
    if (rel instanceof Filter
        || (rel instanceof Calc calc && calc.getProgram().getCondition() != null)) {
      return "filter";
    } else if (rel instanceof Aggregate) {
      return "group";
    } else if (rel instanceof EnumerableLimit || (rel instanceof Sort sort && sort.fetch != null)) {
      return "limit";
    }
    return Stream.of("union", "window", "spool")
        .filter(word -> rel.getRelTypeName().toLowerCase(Locale.ROOT).contains(word))
        .findFirst()
        .orElse("");
  }

  @Override
  public void close() throws SQLException {
    duckDb.close();
  }
}
