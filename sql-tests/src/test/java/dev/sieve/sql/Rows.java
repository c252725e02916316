package dev.sieve.sql;

import dev.sieve.data.HeapTable;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.TimeZone;
import java.util.stream.Collectors;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** A connection with one small table, and the rows of its statements as text. */
final class Rows {
  private Rows() {}

  static Connection connect(String properties) throws SQLException {
    Connection connection =
        DriverManager.getConnection(
            "jdbc:sieve:" + (properties.contains("timeZone") ? "" : "timeZone=UTC;") + properties);
    HeapTable table =
        HeapTable.of(
            types ->
                types
                    .builder()
                    .add("ID", SqlTypeName.INTEGER)
                    .add("N", SqlTypeName.INTEGER)
                    .nullable(true)
                    .add("B", SqlTypeName.BIGINT)
                    .add("P", SqlTypeName.DECIMAL, 9, 2)
                    .add("R", SqlTypeName.REAL)
                    .add("S", SqlTypeName.VARCHAR, 3)
                    .add("C", SqlTypeName.CHAR, 3)
                    .add("D", SqlTypeName.DATE)
                    .add("TS", SqlTypeName.TIMESTAMP, 3)
                    .build(),
            List.of(
                row(1, 3, Long.MAX_VALUE, "0.05", 0.5f, "abc", "ab ", "2020-02-29T10:00:00"),
                row(2, 4, 7, "1.25", 0.1f, "b", "b  ", "2020-03-01T00:00:00"),
                row(3, null, -1, "-2.00", 2f, "", "abc", "1969-12-31T23:59:59.5")));
    connection.unwrap(CalciteConnection.class).getRootSchema().add("T", table);
    return connection;
  }

  private static @Nullable Object[] row(
      int id, @Nullable Integer n, long b, String p, float r, String s, String c, String time) {
    LocalDateTime ts = LocalDateTime.parse(time);
    return new Object[] {
      id,
      n,
      b,
      new BigDecimal(p),
      r,
      s,
      c,
      (int) ts.toLocalDate().toEpochDay(),
      ts.toInstant(ZoneOffset.UTC).toEpochMilli()
    };
  }

  static String of(Connection connection, String sql, Object... values) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      return of(statement, values);
    }
  }

  /** The rows in sorted order, with blanks between them and commas between their values. */
  static String of(PreparedStatement statement, Object... values) throws SQLException {
    Calendar utc = Calendar.getInstance(TimeZone.getTimeZone("UTC"), Locale.ROOT);
    for (int i = 0; i < values.length; i++) {
      if (values[i] instanceof Timestamp timestamp) {
        statement.setTimestamp(i + 1, timestamp, utc);
      } else if (values[i] instanceof java.sql.Date date) {
        statement.setDate(i + 1, date, utc);
      } else {
        statement.setObject(i + 1, values[i]);
      }
    }
    List<String> rows = new ArrayList<>();
    try (ResultSet results = statement.executeQuery()) {
      while (results.next()) {
        StringJoiner row = new StringJoiner(",");
        for (int i = 1; i <= results.getMetaData().getColumnCount(); i++) {
          row.add(String.valueOf(results.getObject(i)));
        }
        rows.add(row.toString());
      }
    }
    return rows.stream().sorted().collect(Collectors.joining(" "));
  }
}
