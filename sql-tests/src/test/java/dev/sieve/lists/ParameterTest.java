package dev.sieve.lists;

import static dev.sieve.lists.Db.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.primitives.Longs;
import dev.sieve.data.HeapTable;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.sql.type.SqlTypeName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Parameters as items, and one array parameter as the whole list. */
class ParameterTest {
  private static final HeapTable INTEGERS = Db.column(SqlTypeName.INTEGER, 0, 1, 2, 3, null);

  @Test
  void eachExecutionHasItsOwnSet() throws SQLException {
    try (Db db = Db.sieve().with("T", INTEGERS);
        PreparedStatement in =
            db.connection().prepareStatement("select id from t where x in (?, ?, 3)");
        PreparedStatement value =
            db.connection().prepareStatement("select x not in (?, ?) from t where id < 2")) {
      assertEquals("0 1 3", Db.rows(in, 0, 1));
      assertEquals("2 3", Db.rows(in, 2, null));
      assertEquals("false true", Db.rows(value, 0, 7));
      assertEquals("false null", Db.rows(value, 0, null));
      assertEquals("true true", Db.rows(value, 5, 7));
      assertEquals("INTEGER", in.getParameterMetaData().getParameterTypeName(2));
    }
  }

  @Test
  void valuesAreNeverRoundedOrCut() throws SQLException {
    HeapTable strings =
        Db.column(types -> types.createSqlType(SqlTypeName.VARCHAR, 2), List.of("ab", "c"));
    HeapTable chars =
        Db.column(types -> types.createSqlType(SqlTypeName.CHAR, 2), List.of("ab", "c "));
    try (Db db = Db.sieve().with("T", INTEGERS).with("S", strings).with("C", chars)) {
      String sql = "select id from t where x in (?, ?, ?, ?, ?)";
      assertEquals(
          "2 3", db.rows(sql, 1.5, (1L << 32) + 1, new BigDecimal("2.00"), "3", Double.NaN));
      assertEquals("", db.rows("select id from t where x in (?)", 1.5));
      assertEquals("0 1 2 3", db.rows("select id from t where x not in (?)", 1.5));
      assertEquals("1", db.rows("select id from s where x in (?, ?)", "abc", "c"));
      assertEquals("1", db.rows("select id from c where x in (?, ?)", "abc", "c"));
    }
  }

  @Test
  void datesBinariesAndUuids() throws SQLException {
    UUID uuid = new UUID(10, 11);
    try (Db db =
        Db.sieve()
            .with("D", Db.column(SqlTypeName.DATE, 0, 1, 2))
            .with("S", Db.column(SqlTypeName.TIMESTAMP, 0L, 1L, 86_400_000L))
            .with("B", Db.column(SqlTypeName.VARBINARY, ByteString.of("01", 16), ByteString.EMPTY))
            .with("U", Db.column(SqlTypeName.UUID, uuid, new UUID(1, 2)))) {
      java.sql.Date second = java.sql.Date.valueOf("1970-01-02");
      Object noon = java.sql.Timestamp.valueOf("1970-01-01 12:00:00");
      assertEquals(
          "1 2", db.rows("select id from d where x in (?, ?, ?)", second, noon, "1970-01-03"));
      assertEquals("2", db.rows("select id from s where x in (?, ?)", second, noon));
      assertEquals(
          "0 1", db.rows("select id from d where x = any (?)", List.of(second, LocalDate.EPOCH)));
      assertEquals("0", db.rows("select id from b where x in (?)", (Object) new byte[] {1}));
      assertEquals(
          "0", db.rows("select id from b where x = any (?)", (Object) new byte[][] {{1}, {2}}));
      assertEquals("0", db.rows("select id from u where x in (?, ?)", uuid, uuid.toString()));
      try (PreparedStatement statement =
          db.connection().prepareStatement("select id from b where x = any (?)")) {
        statement.setArray(
            1, db.connection().createArrayOf("VARBINARY", new Object[] {new byte[] {1}}));
        assertEquals("0", Db.rows(statement));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "x = any (?)",
        "x in (?)",
        "x in (select * from unnest(?))",
        "x in (select v from unnest(?) as u(v))"
      })
  void oneArrayServesAnyLength(String predicate) throws SQLException {
    String sql = "select id from t where " + predicate;
    try (Db db = Db.sieve().with("T", INTEGERS);
        PreparedStatement statement = db.connection().prepareStatement(sql)) {
      assertContains(db.plan(sql), "SieveFilter", "strategy=[PER_EXECUTION]");
      assertEquals("1 3", Db.rows(statement, (Object) new int[] {1, 3}));
      assertEquals("2", Db.rows(statement, (Object) new Long[] {2L, 1L << 32, null}));
      assertEquals("0", Db.rows(statement, List.of(0)));
      assertEquals("", Db.rows(statement, Set.of()));
      assertEquals("2 3", Db.rows(statement, (Object) IntStream.range(2, 50_000).toArray()));
      statement.setArray(1, db.connection().createArrayOf("INTEGER", new Object[] {0, 3}));
      assertEquals("0 3", Db.rows(statement));
    }
  }

  @Test
  void anIntervalCountsItsLastUnitAsItDoesForEquals() throws SQLException {
    String from = "select id from (values (1, interval '1' day), (2, interval '2' day)) t(id, x)";
    try (Db db = Db.sieve()) {
      assertEquals("2", db.rows(from + " where x = ?", 2L));
      assertEquals("2", db.rows(from + " where x in (?, ?)", 2, 1.5));
    }
  }

  @Test
  void emptyAndNullArrays() throws SQLException {
    try (Db db = Db.sieve().with("T", INTEGERS)) {
      String all = "select id from t where x <> all (?)";
      assertEquals("0 1 2 3 4", db.rows(all, List.of()));
      assertEquals("0 2 3", db.rows(all, List.of(1)));
      assertEquals("", db.rows(all, Arrays.asList(1, null)));
      assertEquals("", db.rows(all, (Object) null));
      assertEquals(
          "0 1 2 3 4",
          db.rows("select id from t where x not in (select * from unnest(?))", (Object) null));
      assertEquals("4|false", db.rows("select id, x = any (?) from t where id = 4", List.of()));
    }
  }

  @Test
  void expressionsAndRowsOfParameters() throws SQLException {
    try (Db db = Db.sieve().with("T", INTEGERS)) {
      assertEquals("1 3", db.rows("select id from t where x in (? + 1, cast(? as bigint))", 0, 3L));
      String rows = "select id, (id, x) in ((?, ?), (?, ?), (?, 3)) from t";
      assertEquals("0|false 1|true 2|null 3|false 4|null", db.rows(rows, 1, 1, 2, null, 4));
    }
  }

  @Test
  void tenThousandParameters() throws SQLException {
    try (Db db = Db.sieve().with("T", INTEGERS)) {
      Object[] values = IntStream.range(2, 10_002).boxed().toArray();
      assertEquals(
          "2 3",
          db.rows(
              "select id from t where x in (" + Db.items(values.length, i -> "?") + ")", values));
    }
  }

  @Test
  void aValueOfTheWrongKindIsNamed() throws SQLException {
    try (Db db = Db.sieve().with("T", INTEGERS)) {
      assertContains(
          db.failure("select id from t where x in (?, ?)", 1, "two"),
          "must be a number",
          "parameter 2",
          "'two'");
    }
  }

  @Test
  void setsCountAgainstTheMemoryLimit() throws SQLException {
    try (Db db = Db.sieve("sieve.memoryLimit=64k").with("T", INTEGERS)) {
      long[] scattered = new Random(1).ints(20_000).asLongStream().toArray();
      String sql = "select id from t where x = any (?)";
      assertContains(db.failure(sql, (Object) scattered), "sieve.memoryLimit");
      assertContains(
          db.failure("select id from t where x in (" + Longs.join(", ", scattered) + ")"),
          "sieve.memoryLimit");
      assertEquals("1", db.rows(sql, List.of(1)));
    }
  }
}
