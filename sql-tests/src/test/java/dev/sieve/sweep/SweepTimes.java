package dev.sieve.sweep;

import dev.sieve.data.ArrowTables;
import dev.sieve.data.HeapTable;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.apache.calcite.sql.SqlOperator;

/**
 * Times the sweep's calls beside stock, and prints each one's best nanoseconds for a row. Its
 * arguments are a pattern for the operators' names and, optionally, the number of rows.
 */
public final class SweepTimes {
  private static final int RUNS = 5;

  private SweepTimes() {}

  public static void main(String[] args) throws SQLException {
    int count = args.length > 1 ? Integer.parseInt(args[1]) : 100_000;
    HeapTable rows = SweptTable.of(count);
    try (Connection small = SweptTable.connect("calcite", SweptTable.of(12));
        Connection stock = SweptTable.connect("calcite", rows);
        Connection onRows = SweptTable.connect("sieve", rows);
        Connection onArrow = SweptTable.connect("sieve", ArrowTables.DEFAULT.inMemory(rows))) {
      System.out.println("   stock     rows    Arrow");
      for (SqlOperator operator : CallGenerator.operators()) {
        SweptCall call =
            operator.getName().matches(args[0]) && !operator.requiresOver()
                ? new CallGenerator(small).find(operator, 0)
                : null;
        if (call != null) {
          // COUNT would not need the values.
          String sql =
              (operator.isAggregator()
                      ? "SELECT g, %s FROM t GROUP BY g"
                      : "SELECT DISTINCT %s FROM t")
                  .formatted(call.over("t"));
          System.out.printf(
              "%8.0f %8.0f %8.0f  %s%n",
              best(stock, sql) / count,
              best(onRows, sql) / count,
              best(onArrow, sql) / count,
              call);
        }
      }
    }
  }

  /** NaN if the statement fails. */
  private static double best(Connection connection, String sql) {
    long best = Long.MAX_VALUE;
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int run = 0; run < RUNS; run++) {
        long start = System.nanoTime();
        try (ResultSet result = statement.executeQuery()) {
          while (result.next()) {
            result.getObject(1);
          }
        }
        best = Math.min(best, System.nanoTime() - start);
      }
    } catch (SQLException | RuntimeException e) {
      return Double.NaN;
    }
    return best;
  }
}
