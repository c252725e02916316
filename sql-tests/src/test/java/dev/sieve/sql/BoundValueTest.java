package dev.sieve.sql;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.calcite.adapter.java.AbstractQueryableTable;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.linq4j.QueryProvider;
import org.apache.calcite.linq4j.Queryable;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.prepare.Prepare;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableModify;
import org.apache.calcite.rel.logical.LogicalTableModify;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.ModifiableTable;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.impl.AbstractTableQueryable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A parameter counts for the value that was bound, whatever the type of its neighbour. */
class BoundValueTest {
  static List<Arguments> conditions() {
    return List.of(
        arguments("n >= ?", new BigDecimal("3.5"), "2"),
        arguments("ROUND(p, ?) = 1.3", 1L, "2"),
        arguments("ARRAY[id, n][?] = 4", 2, "2"),
        arguments("SUBSTRING(s FROM 2 FOR ?) = 'b'", 1, "1"),
        arguments("? > n", 3.5, "1"),
        arguments("n = ?", 3.5f, ""),
        arguments("NOT (n = ?)", 3.5, "1 2"),
        arguments("n = ?", 4.0, "2"),
        arguments("n = ?", (1L << 32) + 3, ""),
        arguments("n < ?", 1L << 40, "1 2"),
        arguments("n < ?", new BigDecimal("1e30"), "1 2"),
        arguments("n < ?", Double.NaN, ""),
        arguments("n = ?", "4", "2"),
        arguments("n = ?", (short) 4, "2"),
        arguments("n BETWEEN ? AND 9", 3.5, "2"),
        arguments("n * ? = 2", new BigDecimal("0.5"), "2"),
        arguments("COALESCE(n, ?) = 0.5", new BigDecimal("0.5"), "3"),
        arguments("(n, id) > (?, 0)", 3.5, "2"),
        arguments("n IN (SELECT n FROM t WHERE n > ? AND s <> '?' /* ? */)", 3.5, "2"),
        arguments("n IN (9, 1 + ?)", 2.5, ""),
        arguments("n IN (9, ?)", 3.5, ""),
        arguments("n IS DISTINCT FROM\r\n\t?", 3.5, "1 2 3"),
        arguments("CAST(n AS INTEGER UNSIGNED) > ?", -1, "1 2"),
        arguments("CAST(n AS INTEGER UNSIGNED) = ?", 4, "2"),
        arguments("CAST(n AS BIGINT UNSIGNED) < ?", new BigDecimal("18446744073709551614"), "1 2"),
        arguments("b < ?", new BigDecimal("9223372036854775808"), "1 2 3"),
        arguments("b > ?", new BigDecimal("6.5"), "1 2"),
        arguments("p = ?", 0.05, "1"),
        arguments("p = ?", 0.05f, "1"),
        arguments("p >= ?", new BigDecimal("0.051"), "2"),
        arguments("p < ?", Double.POSITIVE_INFINITY, "1 2 3"),
        arguments("p = ?", -2, "3"),
        arguments("r = ?", 0.5, "1"),
        arguments("r = ?", 0.1, ""),
        arguments("r = ?", 0.1f, "2"),
        arguments("s = ?", "abcd", ""),
        arguments("s < ?", "abcd", "1 3"),
        arguments("s LIKE ?", "%ab%c", "1"),
        arguments("s || ? = 'b12345'", "12345", "2"),
        arguments("c = ?", "ab", "1"),
        arguments("c = ?", "abc  ", "3"),
        arguments("c = ?", "abcd", ""),
        arguments("c LIKE ?", "a%", "1 3"),
        arguments("CAST(s AS VARBINARY(3)) = ?", new byte[] {'a', 'b', 'c', 'd'}, ""),
        arguments("ts >= ?", new java.sql.Date(time("2020-03-01T00:00:00").getTime()), "2"),
        arguments("ts = ?", "2020-02-29 10:00:00", "1"),
        arguments("ts >= ?", time("2020-02-29T10:00:00.0005"), "2"),
        arguments("ts < ?", time("2020-02-29T10:00:00.0005"), "1 3"),
        arguments("ts <= ?", time("2020-02-29T10:00:00.0005"), "1 3"),
        arguments("ts = ?", time("2020-02-29T10:00:00.0005"), ""),
        arguments("ts <> ?", time("2020-02-29T10:00:00.0005"), "1 2 3"),
        arguments("d >= ?", time("2020-02-29T10:00:00"), "2"),
        arguments("d = ?", time("2020-02-29T00:00:00"), "1"),
        arguments("d < ?", "2020-02-29", "3"),
        arguments("TRUE ORDER BY id LIMIT ?", 2L, "1 2"),
        arguments("TRUE ORDER BY id LIMIT ?", 1L << 32, "1 2 3"),
        arguments("TRUE LIMIT ?", 1L << 32, "1 2 3"),
        arguments("TRUE OFFSET ?", (1L << 32) + 1, ""),
        arguments("TRUE ORDER BY id OFFSET ? ROWS", (short) 2, "3"));
  }

  @ParameterizedTest(name = "{0} with {1}")
  @MethodSource("conditions")
  void comparesTheBoundValue(String condition, Object value, String ids) throws SQLException {
    try (Connection connection = Rows.connect("")) {
      assertEquals(ids, Rows.of(connection, "SELECT id FROM t WHERE " + condition, value));
    }
  }

  @Test
  void oneStatementTakesValuesOfChangingTypes() throws SQLException {
    try (Connection connection = Rows.connect("");
        PreparedStatement statement =
            connection.prepareStatement("SELECT n * ? FROM t WHERE n >= ?")) {
      assertEquals("6 8", Rows.of(statement, 2, 3));
      assertEquals("2.0", Rows.of(statement, new BigDecimal("0.5"), 3.5));
      assertEquals("4", Rows.of(statement, 1L, 3.5));
      assertEquals("6 8", Rows.of(statement, 2, 3));
    }
  }

  @Test
  void eachEntryOfABatchHasItsOwnTypes() throws SQLException {
    List<Object> kept = new ArrayList<>();
    try (Connection connection = Rows.connect("")) {
      connection.unwrap(CalciteConnection.class).getRootSchema().add("KEPT", new Sink(kept));
      try (PreparedStatement statement =
          connection.prepareStatement("INSERT INTO kept SELECT id FROM t WHERE n >= ?")) {
        for (Object bound : List.of(3.5, 4, 4.5)) {
          statement.setObject(1, bound);
          statement.addBatch();
        }
        statement.executeBatch();
      }
    }
    assertEquals(List.of(2, 2), kept);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ORDER BY id ROWS ? PRECEDING | 1 | 1 3 5
          ORDER BY id ROWS BETWEEN CURRENT ROW AND ? FOLLOWING | 2 | 3 5 6
          ORDER BY id DESC RANGE ? PRECEDING | 1 | 3 3 5
          ORDER BY p RANGE ? PRECEDING | 1.2 | 1 3 3
          ORDER BY d RANGE CAST(? AS INTERVAL DAY) PRECEDING | 1 | 1 3 3
          """)
  void aFrameTakesAParameter(String window, BigDecimal offset, String sums) throws SQLException {
    try (Connection connection = Rows.connect("")) {
      assertEquals(
          sums, Rows.of(connection, "SELECT SUM(id) OVER (" + window + ") FROM t", offset));
    }
  }

  @ParameterizedTest
  @CsvSource({"n = ?, abc", "d = ?, soon", "TRUE LIMIT ?, 1.5"})
  void aValueOfAnotherKindIsNamed(String condition, String value) throws SQLException {
    try (Connection connection = Rows.connect("")) {
      SQLException error =
          assertThrows(
              SQLException.class,
              () -> Rows.of(connection, "SELECT id FROM t WHERE " + condition, value));
      assertTrue(
          String.valueOf(error.getMessage()).contains("Parameter 1 is " + value), error::toString);
    }
  }

  private static Timestamp time(String utc) {
    return Timestamp.from(Instant.parse(utc + "Z"));
  }

  /** A table of one integer column that adds its rows to a list. */
  private static final class Sink extends AbstractQueryableTable implements ModifiableTable {
    private final List<Object> rows;

    Sink(List<Object> rows) {
      super(Integer.class);
      this.rows = rows;
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory types) {
      return types.builder().add("ID", SqlTypeName.INTEGER).build();
    }

    @Override
    public Collection<Object> getModifiableCollection() {
      return rows;
    }

    @Override
    public <T> Queryable<T> asQueryable(QueryProvider provider, SchemaPlus schema, String name) {
      return new AbstractTableQueryable<T>(provider, schema, this, name) {
        @Override
        public Enumerator<T> enumerator() {
          return Linq4j.emptyEnumerator();
        }
      };
    }

    @Override
    public TableModify toModificationRel(
        RelOptCluster cluster,
        RelOptTable table,
        Prepare.CatalogReader catalog,
        RelNode input,
        TableModify.Operation operation,
        @Nullable List<String> columns,
        @Nullable List<RexNode> values,
        boolean flattened) {
      return LogicalTableModify.create(
          table, catalog, input, operation, columns, values, flattened);
    }
  }
}
