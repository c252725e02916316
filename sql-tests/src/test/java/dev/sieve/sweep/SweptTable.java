package dev.sieve.sweep;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sieve.data.HeapTable;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.schema.Table;
import org.jspecify.annotations.Nullable;

/**
 * The table T of the sweep. Each column is there twice: NOT NULL, and with NULLs under a name that
 * ends in N. Its values are ordinary ones, so that few functions refuse them.
 */
final class SweptTable {
  private record Field(String name, String type, IntFunction<Object> value) {}

  private static final List<Field> FIELDS =
      List.of(
          new Field("B", "BOOLEAN", i -> i % 3 > 0),
          new Field("H", "SMALLINT", i -> (short) (i % 4 + 1)),
          new Field("I", "INTEGER", i -> i % 3 + 1),
          new Field("J", "INTEGER", i -> i % 7 - 3),
          new Field("L", "BIGINT", i -> i % 5 * 31L + 2),
          new Field("M", "DECIMAL(7,2)", i -> BigDecimal.valueOf(i % 5 * 125L - 249, 2)),
          new Field("R", "REAL", i -> i % 4 * 0.7f + 1),
          new Field("F", "DOUBLE", i -> i % 5 * 0.2 + 0.125),
          new Field("S", "VARCHAR(20)", oneOf("abc", "a", " Ab c ", "", "b,a,b", "zoë")),
          new Field("C", "CHAR(3)", oneOf("abc", "a  ", "b_%")),
          new Field("DIGITS", "VARCHAR", oneOf("12", "00", "41", "7025")),
          new Field("DOC", "VARCHAR", oneOf("{\"a\":1}", "{\"a\":[1,2],\"b\":null}", "[3]")),
          new Field("ISO", "VARCHAR", oneOf("2020-02-29", "1999-12-31", "2024-07-04")),
          new Field("X", "VARBINARY", i -> new ByteString(("a" + i % 3).getBytes(UTF_8))),
          new Field("D", "DATE", i -> 18321 + i % 5 * 153),
          new Field("TM", "TIME(0)", i -> i % 5 * 17_003_000),
          new Field("P", "TIMESTAMP(3)", i -> 1_582_934_400_000L + i % 5 * 9_876_543_210L));

  private SweptTable() {}

  static HeapTable of(int rows) {
    StringBuilder columns = new StringBuilder("ID INTEGER, G INTEGER");
    FIELDS.forEach(f -> columns.append(", %1$s %2$s, %1$sN %2$s NULL".formatted(f.name, f.type)));
    List<@Nullable Object[]> all = new ArrayList<>();
    for (int id = 0; id < rows; id++) {
      List<@Nullable Object> row = new ArrayList<>(List.of(id, id % 2));
      for (Field field : FIELDS) {
        row.add(field.value.apply(id));
        row.add((id + row.size() / 2) % 5 == 4 ? null : field.value.apply(id));
      }
      all.add(row.toArray());
    }
    return HeapTable.of(columns.toString(), all);
  }

  /** A connection with all of Calcite's libraries of functions, and this table as T. */
  static Connection connect(String driver, Table table) throws SQLException {
    Connection connection = DriverManager.getConnection("jdbc:" + driver + ":fun=all;timeZone=UTC");
    connection.unwrap(CalciteConnection.class).getRootSchema().add("T", table);
    return connection;
  }

  private static IntFunction<Object> oneOf(String... values) {
    return i -> values[i % values.length];
  }
}
