package dev.sieve.embedding;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sieve.data.ArrowTables;
import dev.sieve.data.HeapTable;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.ScannableTable;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.impl.AbstractTable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A result set that reads vectors, or a host's own row, gives what stock's getters give. */
class ResultSetTest {
  private static final HeapTable ROWS =
      HeapTable.of(
          "K INTEGER, I INTEGER NULL, L BIGINT NULL, H SMALLINT NULL, X DOUBLE NULL, R REAL NULL,"
              + " B BOOLEAN NULL, M DECIMAL(9,2) NULL, S VARCHAR NULL, D DATE NULL,"
              + " T TIMESTAMP NULL",
          IntStream.range(0, 90).mapToObj(ResultSetTest::row).toList());

  private interface Getter {
    Object get(ResultSet rows, int column) throws SQLException;
  }

  private static final List<Getter> GETTERS =
      List.of(
          ResultSet::getInt,
          ResultSet::getLong,
          ResultSet::getDouble,
          ResultSet::getShort,
          ResultSet::getBoolean,
          ResultSet::getString,
          ResultSet::getBigDecimal,
          ResultSet::getObject,
          (rows, column) -> rows.getLong(rows.getMetaData().getColumnLabel(column)));

  private static Object[] row(int k) {
    Object[] row = {
      k,
      -k,
      k * 3_000_000_019L,
      (short) k,
      k / -4.0,
      k * 0.1f,
      k % 2 == 0,
      BigDecimal.valueOf(k * 7L, 2),
      "s" + k,
      19_000 + k,
      1_600_000_000_123L * k / 90
    };
    row[1 + k % 10] = null;
    return row;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select * from t where k not in (3, 40, 41)",
        "select l from t where k not in (3, 40, 41)",
        "select x, i, k from t where k in (select -i from t) and s not in ('s7', 's8')",
        "select l + 1 as a, x * 2 as b from t where k in (1, 2, 3, 70) or k > 80"
      })
  void everyGetterAgreesWithStock(String sql) throws SQLException {
    List<String> expected;
    try (Connection stock = Jdbc.stock(Map.of("T", ROWS))) {
      expected = read(stock, sql);
    }
    assertFalse(expected.isEmpty());
    for (Table table :
        List.of(ROWS, new OneArray(), ArrowTables.DEFAULT.withBatchRows(17).inMemory(ROWS))) {
      try (Connection sieve = Jdbc.sieve("sieve.batchSize=16", Map.of("T", table))) {
        assertEquals(expected, read(sieve, sql));
      }
    }
  }

  @Test
  void aValueIsReadOnlyOnARow() throws SQLException {
    try (Connection sieve = Jdbc.sieve("", Map.of("T", ArrowTables.DEFAULT.inMemory(ROWS)))) {
      ResultSet rows = sieve.createStatement().executeQuery("select k from t where k in (1, 2)");
      assertThrows(SQLException.class, () -> rows.getInt(1));
      assertTrue(rows.next());
      assertThrows(SQLException.class, () -> rows.getInt(2));
      assertTrue(rows.next());
      assertEquals(2, rows.getRow());
      assertFalse(rows.next());
      assertThrows(SQLException.class, () -> rows.getInt(1));
      rows.close();
      assertThrows(SQLException.class, () -> rows.getInt(1));
    }
  }

  /** For each row, what each getter gives for each column, and whether that was NULL. */
  private static List<String> read(Connection connection, String sql) throws SQLException {
    List<String> seen = new ArrayList<>();
    try (ResultSet rows = connection.createStatement().executeQuery(sql)) {
      while (rows.next()) {
        StringBuilder line = new StringBuilder();
        for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
          for (Getter getter : GETTERS) {
            try {
              Object value = getter.get(rows, column);
              line.append(value).append(value == null ? "" : value.getClass().getSimpleName());
              line.append(rows.wasNull() ? "! " : " ");
            } catch (SQLException e) {
              line.append("refused ");
            }
          }
        }
        seen.add(line.toString());
      }
    }
    return seen.stream().sorted().toList();
  }

  /** Gives the rows one at a time, all in the same array. */
  private static final class OneArray extends AbstractTable implements ScannableTable {
    @Override
    public RelDataType getRowType(RelDataTypeFactory types) {
      return ROWS.getRowType(types);
    }

    @Override
    public Enumerable<Object[]> scan(DataContext root) {
      Object[] shared = row(0);
      return Linq4j.asEnumerable(ROWS.rows())
          .select(
              row -> {
                System.arraycopy(row, 0, shared, 0, row.length);
                return shared;
              });
    }
  }
}
