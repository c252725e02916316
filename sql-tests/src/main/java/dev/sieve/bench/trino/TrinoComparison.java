package dev.sieve.bench.trino;

import dev.sieve.data.ArrowTables;
import dev.sieve.data.HeapTable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs queries that join Arrow files to a running Trino's TPC-H tables. The reference is Trino's
 * own answer, with the files written into the query as values. It exits with 1 if Sieve's answer
 * differs, or if on a selective join Sieve pulls 1% of stock's rows or more.
 */
public final class TrinoComparison {
  private record Query(String name, boolean selective, String sql) {}

  /** A table of one column, and the same rows as SQL. */
  private record LocalTable(
      String name, String column, List<Object> values, List<String> literals) {}

  private record Outcome(List<String> rows, long pulled, long millis) {}

  private static final int WORKER_WAIT_SECONDS = 120;

  private static final List<LocalDate> HOLIDAYS =
      List.of(LocalDate.of(1994, 12, 25), LocalDate.of(1996, 1, 1));

  private static final List<LocalTable> TABLES =
      List.of(
          numbers("claims", "orderkey", LongStream.range(0, 40).map(i -> 1 + 1_440 * i)),
          numbers("vips", "custkey", LongStream.of(3, 4, 70, 500, 1_201)),
          new LocalTable(
              "audited",
              "clerk VARCHAR",
              List.of("Clerk#000000007", "O'Neil \\ --"),
              List.of("'Clerk#000000007'", "'O''Neil \\ --'")),
          new LocalTable(
              "holidays",
              "holiday DATE",
              HOLIDAYS.stream().<Object>map(day -> (int) day.toEpochDay()).toList(),
              HOLIDAYS.stream().map(day -> "DATE '" + day + "'").toList()));

  private static final List<Query> QUERIES =
      List.of(
          new Query(
              "join",
              true,
              "select count(*), sum(linenumber) from claims c join trino.lineitem l on l.orderkey = c.orderkey"),
          new Query(
              "join through a remote join",
              true,
              "select v.custkey, count(*) from trino.orders o, vips v, trino.lineitem l where o.custkey = v.custkey and l.orderkey = o.orderkey group by v.custkey"),
          new Query(
              "IN on text",
              true,
              "select orderstatus, count(*) from trino.orders where clerk in (select clerk from audited) group by orderstatus"),
          new Query(
              "IN on dates",
              true,
              "select count(*), sum(suppkey) from trino.lineitem where shipdate in (select holiday from holidays)"),
          new Query(
              "NOT EXISTS",
              true,
              "select custkey from vips v where not exists (select 1 from trino.orders o where o.custkey = v.custkey)"),
          new Query(
              "scalar sub-query",
              true,
              "select orderkey, (select max(partkey) from trino.lineitem l where l.orderkey = c.orderkey) from claims c"),
          new Query(
              "all in Trino",
              false,
              "select count(*) from trino.customer c where nationkey not in (select nationkey from trino.nation where regionkey = 1) and not exists (select 1 from trino.orders o where o.custkey = c.custkey)"),
          new Query(
              "list of 1,200",
              false,
              "select returnflag, count(*) from trino.lineitem where partkey in "
                  + LongStream.range(0, 1_200)
                      .mapToObj(i -> Long.toString(3 * i))
                      .collect(Collectors.joining(", ", "(", ")"))
                  + " group by returnflag"));

  private TrinoComparison() {}

  /**
   * Takes {@code --free-port}, or the model, the coordinator's port, a schema and a scratch folder.
   */
  public static void main(String[] args) throws IOException, SQLException, InterruptedException {
    if (args[0].equals("--free-port")) {
      try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
        System.out.println(socket.getLocalPort());
      }
      return;
    }
    Properties properties = new Properties();
    properties.setProperty("lex", "JAVA");
    properties.setProperty(
        "model", writeModel(Path.of(args[0]), args[1], args[2], Path.of(args[3])).toString());
    boolean holds = true;
    try (Connection trino =
            DriverManager.getConnection(
                "jdbc:trino://127.0.0.1:" + args[1] + "/tpch/" + args[2], "sieve", null);
        Connection stock = DriverManager.getConnection("jdbc:calcite:", properties);
        Connection sieve = DriverManager.getConnection("jdbc:sieve:", properties)) {
      awaitWorker(trino);
      System.out.println(
          "| Query | Rows, stock | Rows, Sieve | Share | ms, stock | ms, Sieve | Answer |");
      System.out.println("|---|--:|--:|--:|--:|--:|---|");
      for (Query query : QUERIES) {
        holds &= compare(query, trino, stock, sieve);
      }
    }
    System.exit(holds ? 0 : 1);
  }

  private static boolean compare(Query query, Connection trino, Connection stock, Connection sieve)
      throws SQLException {
    List<String> expected = run(trino, withLocalTables(query.sql())).rows();
    Outcome theirs = runTwice(stock, query.sql());
    Outcome ours = runTwice(sieve, query.sql());
    boolean right = ours.rows().equals(expected);
    boolean few = !query.selective() || ours.pulled() * 100 < theirs.pulled();
    String verdict =
        !right ? "DIFFERS: " + ours.rows() + ", not " + expected : few ? "agrees" : "TOO MANY ROWS";
    System.out.printf(
        Locale.ROOT,
        "| %s | %,d | %,d | %.2f%% | %,d | %,d | %s |%n",
        query.name(),
        theirs.pulled(),
        ours.pulled(),
        100.0 * ours.pulled() / theirs.pulled(),
        theirs.millis(),
        ours.millis(),
        verdict + (theirs.rows().equals(expected) ? "" : "; stock differs"));
    return right && few;
  }

  /** The first run warms both ends. A time includes preparing the query. */
  private static Outcome runTwice(Connection connection, String sql) throws SQLException {
    Outcome first = run(connection, sql);
    Outcome second = run(connection, sql);
    return first.millis() < second.millis() ? first : second;
  }

  private static Outcome run(Connection connection, String sql) throws SQLException {
    CountingDriver.ROWS.set(0);
    long start = System.nanoTime();
    List<String> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        List<String> values = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          values.add(result.getString(i));
        }
        rows.add(String.join(" ", values));
      }
    }
    Collections.sort(rows);
    return new Outcome(rows, CountingDriver.ROWS.get(), (System.nanoTime() - start) / 1_000_000);
  }

  private static void awaitWorker(Connection trino) throws SQLException, InterruptedException {
    String workers =
        "select count(*) from system.runtime.nodes where not coordinator and state = 'active'";
    for (int waited = 0; run(trino, workers).rows().equals(List.of("0")); waited++) {
      if (waited == WORKER_WAIT_SECONDS) {
        throw new IllegalStateException("The worker has not joined the coordinator");
      }
      Thread.sleep(1_000);
    }
  }

  private static Path writeModel(Path template, String port, String schema, Path folder)
      throws IOException {
    Path files = Files.createDirectories(folder.resolve("files"));
    for (LocalTable table : TABLES) {
      List<@Nullable Object[]> rows = new ArrayList<>();
      table.values().forEach(value -> rows.add(new Object[] {value}));
      ArrowTables.DEFAULT.write(
          HeapTable.of(table.column(), rows), files.resolve(table.name() + ".arrow"));
    }
    String model =
        Files.readString(template)
            .replace(":8080", ":" + port)
            .replace("\"tiny\"", "\"" + schema + "\"")
            .replace("io.trino.jdbc.TrinoDriver", CountingDriver.class.getName());
    return Files.writeString(folder.resolve("model.json"), model);
  }

  private static String withLocalTables(String sql) {
    return TABLES.stream()
            .map(
                table ->
                    "%s(%s) as (values %s)"
                        .formatted(
                            table.name(),
                            table.column().substring(0, table.column().indexOf(' ')),
                            String.join(", ", table.literals())))
            .collect(Collectors.joining(", ", "with ", " "))
        + sql.replace("trino.", "");
  }

  private static LocalTable numbers(String name, String column, LongStream numbers) {
    List<Object> values = numbers.<Object>mapToObj(Long::valueOf).toList();
    return new LocalTable(
        name, column + " BIGINT", values, values.stream().map(Object::toString).toList());
  }
}
