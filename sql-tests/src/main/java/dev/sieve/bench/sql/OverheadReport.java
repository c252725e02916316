package dev.sieve.bench.sql;

import com.google.common.collect.Maps;
import com.google.common.math.Quantiles;
import dev.sieve.bench.MarkdownTable;
import dev.sieve.data.HeapTable;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Measures what Sieve costs where it has little or nothing to gain. */
public final class OverheadReport {
  private static final List<Workload> NOT_REWRITTEN =
      List.of(
          new Workload("a filter", "select v from p where v > 5 and dense < 7"),
          new Workload(
              "a grouping and a sort", "select fan, sum(v) from p group by fan order by 2 desc"),
          new Workload("a union", "select dense from p union select dense from b"));

  private static final List<Workload> TEN_ROWS =
      List.of(
          new Workload("a list", "select v from p where fan in (0, 5, 9, 12)"),
          new Workload("a sub-query", "select v from p where dense in (select dense from b)"),
          new Workload("a join", "select v, b.word from p join b on p.fan = b.fan"));

  private OverheadReport() {}

  private interface Action {
    void run() throws SQLException;
  }

  public static String run(boolean quick, Consumer<String> progress) throws SQLException {
    Map<String, HeapTable> tables =
        Maps.transformValues(
            SeededSuites.joins(1000).tables(),
            table -> HeapTable.of(table::getRowType, table.rows().subList(0, 10)));
    MarkdownTable table =
        new MarkdownTable("Overhead, µs", List.of("Case", "Stock", "Sieve", "Change"));
    long nanos = TimeUnit.SECONDS.toNanos(quick ? 2 : 6);
    try (Connection stock = Engine.STOCK.open(tables);
        Connection sieve = Engine.ROWS.open(tables)) {
      for (Workload workload : NOT_REWRITTEN) {
        progress.accept("Overhead: preparing " + workload.name());
        table.row(
            compare(
                "Prepare " + workload.name(),
                () -> stock.prepareStatement(workload.sql()).close(),
                () -> sieve.prepareStatement(workload.sql()).close(),
                nanos));
      }
      for (Workload workload : TEN_ROWS) {
        progress.accept("Overhead: running " + workload.name());
        table.row(
            compare(
                "Prepare and run " + workload.name() + " on 10 rows",
                () -> once(stock, workload),
                () -> once(sieve, workload),
                nanos));
        try (PreparedStatement onStock = stock.prepareStatement(workload.sql());
            PreparedStatement onSieve = sieve.prepareStatement(workload.sql())) {
          table.row(compare("Run it again", () -> drain(onStock), () -> drain(onSieve), nanos / 2));
        }
      }
    }
    return table.toString();
  }

  /** Runs the two in turns, and takes the medians of the second half. */
  private static List<String> compare(String name, Action stock, Action sieve, long nanos)
      throws SQLException {
    List<Double> stockMicros = new ArrayList<>();
    List<Double> sieveMicros = new ArrayList<>();
    for (long start = System.nanoTime(); System.nanoTime() - start < nanos; ) {
      stockMicros.add(micros(stock));
      sieveMicros.add(micros(sieve));
    }
    double before = lateMedian(stockMicros);
    double after = lateMedian(sieveMicros);
    return List.of(
        name,
        MarkdownTable.number(before),
        MarkdownTable.number(after),
        MarkdownTable.change(after, before));
  }

  private static double lateMedian(List<Double> values) {
    return Quantiles.median().compute(values.subList(values.size() / 2, values.size()));
  }

  private static double micros(Action action) throws SQLException {
    long start = System.nanoTime();
    action.run();
    return (System.nanoTime() - start) / 1e3;
  }

  private static void once(Connection connection, Workload workload) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(workload.sql())) {
      drain(statement);
    }
  }

  private static void drain(PreparedStatement statement) throws SQLException {
    try (ResultSet rows = statement.executeQuery()) {
      while (rows.next()) {
        rows.getLong(1);
      }
    }
  }
}
