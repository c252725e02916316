package dev.sieve.databases;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import dev.sieve.data.HeapTable;
import dev.sieve.remote.product.Entry;
import dev.sieve.remote.product.Product;
import dev.sieve.remote.product.Products;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.calcite.adapter.jdbc.JdbcSchema;
import org.apache.calcite.avatica.util.DateTimeUtils;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.runtime.Hook;
import org.apache.calcite.schema.SchemaPlus;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs each entry of each product's list in its database, and compares with what Sieve computes.
 */
class ProductListTest {
  private static final String PROPERTIES = "fun=standard,postgresql;sieve.planCache=0";
  private static final Pattern AGGREGATE =
      Pattern.compile("(COUNT|SUM|AVG|MIN|MAX|(CO)?VAR_\\w+|STDDEV_\\w+)\\(.*");
  private static final Pattern RANKING =
      Pattern.compile("(ROW_NUMBER|RANK|DENSE_RANK|NTILE|LAG|LEAD|\\w+_VALUE)\\(.*");

  /** No statement can name the first two, and the last has no one answer. */
  private static final Pattern INTERNAL = Pattern.compile("(EXACT_TEXT|AT_MOST_ONE|RAND)\\(.*");

  private static final int CALLS_PER_STATEMENT = 24;

  private final List<String> faults = new ArrayList<>();

  static List<Engine> engines() {
    return Engine.available();
  }

  @ParameterizedTest
  @MethodSource("engines")
  void eachEntryMeansWhatItDoesInSieve(Engine engine) throws SQLException {
    assumeTrue(Engine.hasServers(), "it is part of sql-tests/databases/check");
    try (ScratchDatabase database = engine.create();
        SentSql sent = new SentSql()) {
      Samples.fill(database);
      try (Connection sieve = ScratchDatabase.sieve(PROPERTIES, database)) {
        SchemaPlus root = sieve.unwrap(CalciteConnection.class).getRootSchema();
        Product product =
            Products.of(
                requireNonNull(
                    requireNonNull(root.subSchemas().get("A")).unwrap(JdbcSchema.class)));
        root.add("T", copy(sieve));
        List<String> scalars = new ArrayList<>();
        List<String> totals = new ArrayList<>();
        List<String> windows = new ArrayList<>();
        for (String call : calls(product.entries(false), engine)) {
          if (AGGREGATE.matcher(call).matches()) {
            totals.add(call);
            if (call.matches("(COUNT|SUM|AVG|MIN)\\(x_(int|decimal|double).*")) {
              totals.add(call.replace("(", "(DISTINCT ") + " FILTER (WHERE id > 4)");
            }
            // Over a window, an average becomes a division, which DuckDB has only for DOUBLEs.
            if (call.matches("(COUNT|SUM|AVG|MIN)\\(x_(int|decimal|double).*")
                && !(engine == Engine.DUCKDB && call.startsWith("AVG(x_decimal"))) {
              windows.add(
                  call
                      + " OVER (PARTITION BY g ORDER BY id ROWS BETWEEN 2 PRECEDING AND CURRENT ROW)");
            }
          } else if (RANKING.matcher(call).matches()) {
            windows.add(
                call
                    + " OVER (PARTITION BY g ORDER BY x_int1 DESC"
                    + (call.contains("RANK") ? ")" : ", id)"));
          } else {
            scalars.add(call);
          }
        }
        // A grouping goes to the database only with all that is beneath it.
        compare(sieve, sent, scalars, "SELECT DISTINCT id, %s FROM %s ORDER BY id");
        compare(sieve, sent, totals, "SELECT g, %s FROM %s GROUP BY g ORDER BY g");
        if (engine != Engine.H2 && engine != Engine.HSQLDB) {
          compare(sieve, sent, windows, "SELECT DISTINCT id, %s FROM %s ORDER BY id");
        }
        for (String call : calls(product.entries(true), engine)) {
          compareInChange(sieve, database, call);
        }
      }
    }
    assertTrue(faults.isEmpty(), faults.size() + " faults:\n" + String.join("\n", faults));
  }

  private static List<String> calls(List<Entry> entries, Engine engine) {
    return entries.stream()
        .filter(entry -> !INTERNAL.matcher(entry.shape()).matches())
        .flatMap(entry -> Samples.calls(entry, engine).stream())
        .distinct()
        .sorted()
        .toList();
  }

  /** The remote table as Sieve reads it, on the heap. */
  private static HeapTable copy(Connection sieve) throws SQLException {
    List<@Nullable Object[]> rows = new ArrayList<>();
    RelDataType[] type = new RelDataType[1];
    try (Hook.Closeable hook =
            Hook.CONVERTED.addThread((Consumer<RelNode>) rel -> type[0] = rel.getRowType());
        Statement statement = sieve.createStatement();
        ResultSet result = statement.executeQuery("SELECT * FROM a.t")) {
      while (result.next()) {
        @Nullable Object[] row = new Object[type[0].getFieldCount()];
        for (int i = 0; i < row.length; i++) {
          row[i] = held(result.getObject(i + 1), result.getString(i + 1));
        }
        rows.add(row);
      }
    }
    return HeapTable.of(types -> type[0], rows);
  }

  private static @Nullable Object held(@Nullable Object value, String text) {
    if (value instanceof java.sql.Date) {
      return DateTimeUtils.dateStringToUnixDate(text);
    } else if (value instanceof java.sql.Time) {
      return DateTimeUtils.timeStringToUnixDate(text);
    }
    return value instanceof java.sql.Timestamp
        ? (Object) DateTimeUtils.timestampStringToUnixDate(text)
        : value;
  }

  private void compare(Connection sieve, SentSql sent, List<String> calls, String query) {
    for (List<String> some : Lists.partition(calls, CALLS_PER_STATEMENT)) {
      String list = String.join(", ", some);
      String fault;
      try {
        sent.take();
        List<List<@Nullable Object>> remote = rows(sieve, query.formatted(list, "a.t"));
        String sql = sent.take().toString();
        fault =
            sql.contains("GROUP BY")
                ? difference(rows(sieve, query.formatted(list, "t")), remote, some)
                : "not sent: " + sql;
      } catch (SQLException | RuntimeException e) {
        fault = Throwables.getRootCause(e).toString();
        if (some.size() > 1) {
          fault = "not sent";
        }
      }
      if (fault != null && fault.startsWith("not sent") && some.size() > 1) {
        Lists.partition(some, (some.size() + 3) / 4)
            .forEach(fewer -> compare(sieve, sent, fewer, query));
      } else if (fault != null) {
        faults.add((some.size() == 1 ? list + ": " : "") + fault);
      }
    }
  }

  /** A change may fail where Sieve would not, but must store no other value. */
  private void compareInChange(Connection sieve, ScratchDatabase database, String call)
      throws SQLException {
    String rows = call.matches("(UPPER|LOWER).*") ? " WHERE MOD(id, 7) < 5" : "";
    try {
      List<List<@Nullable Object>> local =
          rows(sieve, "SELECT id, " + call + " FROM t" + rows + " ORDER BY id");
      Object value =
          local.stream().map(row -> row.get(1)).filter(Objects::nonNull).findAny().orElseThrow();
      String type =
          value instanceof Number
              ? "DOUBLE"
              : value instanceof Boolean
                  ? "BOOLEAN"
                  : value instanceof java.sql.Date
                      ? "DATE"
                      : value instanceof java.sql.Timestamp ? "TIMESTAMP(6)" : "VARCHAR(40)";
      String table = "r" + Integer.toHexString(call.hashCode());
      database.run("CREATE TABLE " + table + " (id INTEGER, v " + type + ")");
      try (Connection fresh = ScratchDatabase.sieve(PROPERTIES, database);
          Statement statement = fresh.createStatement()) {
        statement.executeUpdate("INSERT INTO a." + table + " (id) SELECT id FROM a.t" + rows);
        statement.executeUpdate(
            "UPDATE a." + table + " r SET v = (SELECT " + call + " FROM a.t WHERE t.id = r.id)");
        String fault =
            difference(
                local, rows(fresh, "SELECT id, v FROM a." + table + " ORDER BY id"), List.of(call));
        if (fault != null) {
          faults.add("in a change, " + fault);
        }
      }
    } catch (SQLException | RuntimeException e) {
      faults.add("in a change, " + call + ": " + Throwables.getRootCause(e));
    }
  }

  private static @Nullable String difference(
      List<List<@Nullable Object>> local, List<List<@Nullable Object>> remote, List<String> calls) {
    if (local.size() != remote.size()) {
      return calls + " give " + remote.size() + " rows, and in Sieve " + local.size();
    }
    List<String> found = new ArrayList<>();
    for (int column = 1; column <= calls.size(); column++) {
      for (int row = 0; row < local.size(); row++) {
        Object expected = local.get(row).get(column);
        Object actual = remote.get(row).get(column);
        if (!agree(expected, actual, calls.get(column - 1))) {
          found.add(
              "%s in row %d is <%s>, and in Sieve <%s>"
                  .formatted(calls.get(column - 1), row, actual, expected));
          break;
        }
      }
    }
    return found.isEmpty() ? null : String.join("\n", found);
  }

  /** A quotient, and what is computed in floating point, may differ in its last digits. */
  private static boolean agree(@Nullable Object expected, @Nullable Object actual, String call) {
    if (expected instanceof Number a && actual instanceof Number b) {
      double tolerance = call.matches("(?i).*real.*") ? 1e-5 : 1e-11;
      return Math.abs(a.doubleValue() - b.doubleValue())
          <= tolerance * Math.max(1, Math.abs(a.doubleValue()));
    }
    // Calcite keeps the fraction that SQL drops here, and only prints none.
    Object wanted =
        call.endsWith("TIMESTAMP(0))") && expected instanceof java.sql.Timestamp time
            ? java.sql.Timestamp.valueOf(time.toLocalDateTime().withNano(0))
            : expected;
    return String.valueOf(wanted).equals(String.valueOf(actual));
  }

  private static List<List<@Nullable Object>> rows(Connection sieve, String sql)
      throws SQLException {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    try (Statement statement = sieve.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        List<@Nullable Object> row = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(result.getObject(i));
        }
        rows.add(row);
      }
    }
    return rows;
  }
}
