package dev.sieve.lists;

import static dev.sieve.lists.Db.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sieve.data.HeapTable;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.text.Collator;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.calcite.adapter.java.ReflectiveSchema;
import org.apache.calcite.jdbc.JavaCollation;
import org.apache.calcite.sql.SqlCollation;
import org.apache.calcite.sql.type.SqlTypeName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No item is rounded or cut into a match, and no key overflows on the way to one. */
class ExactItemsTest {
  private static final HeapTable BIG =
      Db.column(SqlTypeName.BIGINT, 0L, 7L, (1L << 53) + 1, Long.MAX_VALUE, null);

  private static HeapTable decimals(int precision, int scale, String... values) {
    return Db.column(
        types -> types.createSqlType(SqlTypeName.DECIMAL, precision, scale),
        Stream.of(values).map(BigDecimal::new).toList());
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 30})
  void fractionsBesideLargeIntegers(int padding) throws SQLException {
    try (Db db = Db.sieve().with("T", BIG)) {
      String more = Db.padding(padding) + ")";
      assertEquals("2", db.rows("select id from t where x in (9007199254740993, 0.5" + more));
      assertEquals("0 2 3", db.rows("select id from t where x not in (0.4, 7" + more));
      assertEquals(
          "0|false 1|false 2|false 3|false 4|null",
          db.rows("select id, x in (0.5, '7.5', 1e30" + more + " from t"));
      assertEquals("1", db.rows("select id from t where x in (id + 0.5, id + 6.0" + more));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 30})
  void valuesWithMoreDigitsThanTheirType(int padding) throws SQLException {
    try (Db db = Db.sieve().with("T", decimals(19, 0, "1.5", "2", "0.000000001", "1E+30"))) {
      String more = Db.padding(padding) + ")";
      assertEquals("0 2", db.rows("select id from t where x in (1.50, 0.000000001" + more));
      assertEquals("1", db.rows("select id from t where x in (0, 1, 2" + more));
      assertEquals("1 3", db.rows("select id from t where x in (2, '1e30', '1e999999999'" + more));
    }
  }

  @Test
  void negativeNumbersAreNotLargeUnsignedOnes() throws SQLException {
    try (Db db =
        Db.sieve()
            .with(
                "T",
                Db.column(SqlTypeName.UBIGINT, org.joou.ULong.MAX, org.joou.ULong.valueOf(1)))) {
      assertEquals("1", db.rows("select id from t where x in (-1, 1)"));
      assertEquals("0", db.rows("select id from t where x in ('18446744073709551615', 2)"));
    }
  }

  /** Stock Calcite loses the test for NULL, and then reads a NULL as 0. */
  @ParameterizedTest
  @ValueSource(ints = {0, 30})
  void coalesceAsTheKey(int padding) throws SQLException {
    String more = Db.padding(padding) + ")";
    try (Db db = Db.sieve().with("T", BIG)) {
      assertEquals("0", db.rows("select id from t where coalesce(x, 2) in (0, 4" + more));
      assertEquals("0 1 2 3", db.rows("select id from t where coalesce(x, 2) not in (2" + more));
      assertEquals(
          "0",
          db.rows("select id from (select id, coalesce(x, 2) c from t) where c in (0, 4" + more));
    }
  }

  @Test
  void uuidsAsText() throws SQLException {
    UUID uuid = UUID.fromString("123e4567-e89b-12d3-a456-426614174000");
    try (Db db = Db.sieve().with("T", Db.column(SqlTypeName.UUID, uuid, new UUID(0, 0)))) {
      assertEquals(
          "0", db.rows("select id from t where x in ('" + uuid + "', '0000', '0-0-0-0-0')"));
    }
  }

  @Test
  void timesFinerThanTheColumn() throws SQLException {
    try (Db db = Db.sieve().with("T", Db.column(SqlTypeName.TIMESTAMP, 0L, 1L, 1000L))) {
      assertEquals(
          "1",
          db.rows(
              "select id from t where x in (timestamp '1970-01-01 00:00:00.0004',"
                  + " '1970-01-01 00:00:00.9999', timestamp '1970-01-01 00:00:00.001000')"));
    }
  }

  @Test
  void keysOfSubQueriesAndJoinsDoNotOverflow() throws SQLException {
    try (Db db = Db.sieve().with("T", BIG).with("D", decimals(6, 2, "0.50", "7.00"))) {
      assertEquals("1", db.rows("select id from t where x in (select x from d)"));
      assertEquals("0 2 3", db.rows("select id from t where x <> all (select x from d)"));
      assertEquals("1", db.rows("select id from d where (id, x) in (select id, x from t)"));
      assertEquals(
          "1", db.rows("select id from t where x in (select x from d union all select x from d)"));
      assertEquals("1|1", db.rows("select t.id, d.id from t join d on t.x = d.x"));
      assertEquals("1|1", db.rows("select t.id, d.id from t join d using (x)"));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 30})
  void collationsHold(int length) throws SQLException {
    SqlCollation caseless =
        new JavaCollation(
            SqlCollation.Coercibility.IMPLICIT,
            Locale.US,
            StandardCharsets.ISO_8859_1,
            Collator.PRIMARY);
    HeapTable table =
        Db.column(
            types ->
                types.createTypeWithCharsetAndCollation(
                    types.createSqlType(SqlTypeName.VARCHAR),
                    StandardCharsets.ISO_8859_1,
                    caseless),
            List.of("abc", "ABC", "b", "c"));
    try (Db db = Db.sieve().with("T", table)) {
      String list = Db.items(length, i -> i == 0 ? "'aBc'" : "'B'");
      assertEquals("0 1 2", db.rows("select id from t where x in (" + list + ")"));
      assertEquals(
          "0|false 1|false 2|false 3|true", db.rows("select id, x not in (" + list + ") from t"));
    }
  }

  /** Its fields have Java's types, which Calcite compares without its usual casts. */
  public static final class Beans {
    public final Bean[] beans = {new Bean(1, "a"), new Bean(2, "bcd")};
  }

  /** A row of {@link Beans}. */
  public static final class Bean {
    public final int id;
    public final String name;
    public final java.sql.Date birth;

    Bean(int id, String name) {
      this.id = id;
      this.name = name;
      this.birth = java.sql.Date.valueOf("2020-01-0" + id);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 30})
  void fieldsOfJavaObjects(int length) throws SQLException {
    try (Db db = Db.sieve("lex=JAVA")) {
      db.schema().add("s", new ReflectiveSchema(new Beans()));
      String from = "select id from s.beans where ";
      assertEquals(
          "2", db.rows(from + "id in (" + Db.items(length, i -> i == 0 ? "1.5" : "2") + ")"));
      assertEquals(
          "1",
          db.rows(
              from + "name in (" + Db.items(length, i -> i == 0 ? "'a'" : "'bc" + i + "'") + ")"));
      assertEquals(
          "2",
          db.rows(
              from
                  + "birth in ("
                  + Db.items(length, i -> "date '2020-01-0" + (2 + i % 5) + "'")
                  + ")"));
    }
  }

  @Test
  void badItemsAreNamed() throws SQLException {
    try (Db db = Db.sieve().with("T", BIG)) {
      assertContains(
          db.failure("select id from t where x in (1, 'seven')"), "must be a number", "'seven'");
      assertContains(
          db.failure("select id from t where x in (date '2020-01-01')"), "compatible types");
      assertContains(
          db.failure("select id from t where (id, x) in ((1, 2), (1, 2, 3))"), "compatible types");
    }
  }
}
