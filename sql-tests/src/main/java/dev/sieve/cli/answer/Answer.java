package dev.sieve.cli.answer;

import java.io.Serializable;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * What a query returned.
 *
 * @param rows the first {@link #MAX_ROWS} rows
 * @param count how many rows there were in all
 */
public record Answer(List<Row> rows, long count) implements Serializable {
  public static final int MAX_ROWS = 1_000_000;

  public static Answer read(ResultSet results) throws SQLException {
    ResultSetMetaData columns = results.getMetaData();
    int[] types = new int[columns.getColumnCount()];
    for (int i = 0; i < types.length; i++) {
      types[i] = columns.getColumnType(i + 1);
    }
    List<Row> rows = new ArrayList<>();
    long count = 0;
    while (results.next()) {
      if (count++ < MAX_ROWS) {
        rows.add(Row.read(results, types));
      }
    }
    return new Answer(rows, count);
  }

  boolean isWhole() {
    return rows.size() == count;
  }

  /**
   * The same answer, with doubles for the exact numbers in the columns where another has doubles.
   */
  Answer withDoublesOf(Answer other) {
    BitSet columns = new BitSet();
    other.rows.forEach(row -> row.markDoubles(columns));
    return columns.isEmpty()
        ? this
        : new Answer(rows.stream().map(row -> row.withDoubles(columns)).toList(), count);
  }
}
