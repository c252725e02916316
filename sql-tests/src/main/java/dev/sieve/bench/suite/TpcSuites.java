package dev.sieve.bench.suite;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.sieve.bench.Tpc;
import dev.sieve.bench.sql.Contender;
import dev.sieve.bench.sql.Measure;
import dev.sieve.bench.sql.Suite;
import dev.sieve.bench.sql.Workload;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;

/** The suites on TPC-H and TPC-DS. */
final class TpcSuites {
  private static final String IN_JOINS = "Prepare, in two-table joins";

  /** A FROM clause of several tables, each with or without an alias. */
  private static final Pattern FROM_LIST =
      Pattern.compile("(?i)(\\bFROM\\s+)(\\w+(?: +\\w+)?(?:,\\s*\\w+(?: +\\w+)?)+)(?=\\s+WHERE)");

  private TpcSuites() {}

  static Suite tpch(double scale) {
    return whole(
            Tpc.H, scale, 85, "select count(*) from orders, customer where o_custkey = c_custkey")
        .on(
            Contender.STOCK,
            Contender.TUNED,
            Contender.DUCKDB,
            Contender.ROWS,
            Contender.ARROW,
            Contender.ARROW_CACHED);
  }

  static Suite tpcds(double scale) {
    return whole(
        Tpc.DS, scale, 280, "select count(*) from store_sales, item where ss_item_sk = i_item_sk");
  }

  static Suite largeTpch(double scale) {
    return suite("TPC-H at scale " + plain(scale), Tpc.H, scale, 90, workloads(Tpc.H, List.of()))
        .on(Contender.DUCKDB, Contender.ARROW, Contender.DUCKDB_AUTO, Contender.ARROW_AUTO)
        .measuring(Measure.WHOLE, "");
  }

  static Suite parquet(double scale) {
    return suite(
            "TPC-H at scale " + plain(scale) + " on Parquet",
            Tpc.H,
            scale,
            60,
            workloads(Tpc.H, List.of()))
        .on(Contender.DUCKDB_PARQUET, Contender.PARQUET)
        .comparing(new Suite.Gain("Against DuckDB", Contender.PARQUET, Contender.DUCKDB_PARQUET))
        .measuring(Measure.WHOLE, "");
  }

  /** At a small scale, planning is most of the work. */
  static Suite smallTpch(double scale) {
    return suite("TPC-H at scale " + plain(scale), Tpc.H, scale, 25, workloads(Tpc.H, List.of()))
        .on(Contender.DUCKDB, Contender.ARROW, Contender.ARROW_CACHED)
        .measuring(Measure.WHOLE, "");
  }

  static Suite joinFilters(double scale) {
    return suite(
        "Join filters on TPC-H",
        Tpc.H,
        scale,
        15,
        workloads(Tpc.H, List.of(2, 3, 5, 7, 8, 9, 10, 17, 18, 20, 21)));
  }

  static Suite fromOrder(double scale) {
    List<Workload> reversed =
        workloads(Tpc.H, List.of(2, 3, 5, 7, 8, 9, 10, 11, 18, 21)).stream()
            .map(
                query ->
                    new Workload(query.name() + " reversed", reverseFrom(query.sql()))
                        .against(query))
            .toList();
    return suite("The order in FROM", Tpc.H, scale, 8, reversed)
        .on(Contender.ARROW)
        .comparing()
        .measuring(Measure.RUN, "Against the order as written");
  }

  private static String reverseFrom(String sql) {
    String reversed =
        FROM_LIST
            .matcher(sql)
            .replaceAll(
                from ->
                    from.group(1)
                        + String.join(
                            ", ",
                            Lists.reverse(
                                Splitter.on(',').trimResults().splitToList(from.group(2)))));
    checkState(!reversed.equals(sql), "No list of tables in %s", sql);
    return reversed;
  }

  private static Suite whole(Tpc benchmark, double scale, double seconds, String twoTables) {
    Workload baseline = new Workload("A two-table join", twoTables);
    List<Workload> workloads =
        workloads(benchmark, List.of()).stream().map(query -> query.against(baseline)).toList();
    return suite(benchmark + " at scale " + plain(scale), benchmark, scale, seconds, workloads)
        .measuring(Measure.WHOLE, IN_JOINS);
  }

  private static Suite suite(
      String title, Tpc benchmark, double scale, double seconds, List<Workload> workloads) {
    return Suite.of(title, benchmark.dataset(scale), seconds, workloads)
        .withProperties(benchmark.properties());
  }

  private static List<Workload> workloads(Tpc benchmark, List<Integer> numbers) {
    return benchmark.statements(numbers).entrySet().stream()
        .map(query -> new Workload(query.getKey(), query.getValue()))
        .toList();
  }

  private static String plain(double scale) {
    return BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString();
  }
}
