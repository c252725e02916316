package dev.sieve.lists;

import static dev.sieve.lists.Db.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sieve.data.HeapTable;
import java.nio.charset.StandardCharsets;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.text.Collator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.calcite.jdbc.JavaCollation;
import org.apache.calcite.schema.FunctionContext;
import org.apache.calcite.schema.impl.ScalarFunctionImpl;
import org.apache.calcite.sql.SqlCollation;
import org.apache.calcite.sql.type.SqlTypeName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An item has the value that the same expression has anywhere else in its statement. */
class ComputedItemsTest {
  private static final HeapTable NUMBERS =
      Db.column(SqlTypeName.INTEGER, Integer.MIN_VALUE, 1, 2, null);

  @Test
  void arithmeticIsCheckedIfTheConformanceSaysSo() throws SQLException {
    String bound = "select id from t where x in (cast(? as integer) + 1, 1)";
    try (Db checked = Db.sieve("conformance=BIG_QUERY").with("T", NUMBERS);
        Db wrapping = Db.sieve().with("T", NUMBERS)) {
      assertContains(checked.failure(bound, Integer.MAX_VALUE), "overflow");
      assertContains(
          checked.failure("select id from t where x in (2147483647 + 1, 1)"), "overflow");
      assertEquals("0 1", wrapping.rows(bound, Integer.MAX_VALUE));
    }
  }

  @Test
  void aFunctionFollowsTheConformance() throws SQLException {
    try (Db db =
        Db.sieve("conformance=MYSQL_5").with("T", Db.column(SqlTypeName.VARCHAR, "c", "d", "e"))) {
      assertEquals("0 1", db.rows("select id from t where x in (trim('ab' from 'abcba'), 'd')"));
      assertEquals(
          "0 1",
          db.rows(
              "select id from t where x = trim('ab' from cast(? as varchar)) or x = 'd' or x = 'z'",
              "abcba"));
    }
  }

  @Test
  void aHostsFunctionSeesItsConstantsAndRunsInEachExecution() throws SQLException {
    try (Db db = Db.sieve().with("T", NUMBERS)) {
      db.schema()
          .add("F", Objects.requireNonNull(ScalarFunctionImpl.create(Shifted.class, "eval")));
      try (PreparedStatement statement =
          db.connection().prepareStatement("select id from t where x in (f(1), 9)")) {
        Shifted.SHIFT.set(0);
        assertEquals("1", Db.rows(statement));
        Shifted.SHIFT.set(1);
        assertEquals("2", Db.rows(statement));
      }
    }
  }

  @Test
  void anArraysTimesAreReadInTheConnectionsZone() throws SQLException {
    Timestamp epoch = new Timestamp(0);
    try (Db db =
        Db.sieve("timeZone=Asia/Tokyo")
            .with("T", Db.column(SqlTypeName.TIMESTAMP, 0L, 9 * 3_600_000L))) {
      assertEquals("1", db.rows("select id from t where x = ?", epoch));
      for (Object array :
          List.of(
              List.of(epoch),
              new Timestamp[] {epoch},
              db.connection().createArrayOf("TIMESTAMP", new Object[] {epoch}))) {
        assertEquals(
            "1", db.rows("select id from t where x = any (?)", array), array.getClass()::getName);
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          x = any (cast(? as integer array))                      # 2
          x <> all (cast(? as bigint array))                      # 0 1
          x in (select * from unnest(cast(? as integer array)))   # 2
          x = any (cast(? as double array))                       # 2
          """)
  void aCastArrayParameterIsAList(String test, String ids) throws SQLException {
    try (Db db = Db.sieve().with("T", NUMBERS)) {
      assertEquals(ids, db.rows("select id from t where " + test, List.of(2, 7)));
      assertContains(db.plan("select id from t where " + test), "PER_EXECUTION");
    }
  }

  @Test
  void anArrayConstructorIsAList() throws SQLException {
    try (Db db = Db.sieve().with("T", NUMBERS)) {
      assertEquals("1", db.rows("select id from t where x = any (array[1, 2.5, null])"));
      assertEquals("", db.rows("select id from t where x <> all (array[1, null])"));
      assertEquals("1 2", db.rows("select id from t where x = any (array[?, id])", 1));
      assertContains(db.plan("select id from t where x = any (array[1, 5, 9])"), "list=[1, 5, 9]");
    }
  }

  @Test
  void aKeyOfAnyTypeTakesAnArray() throws SQLException {
    try (Db db =
        Db.sieve().with("T", Db.column(SqlTypeName.ANY, 1L, "a", 2.5, new UUID(1, 2), null))) {
      assertEquals(
          "0 1 3", db.rows("select id from t where x = any (?)", List.of(1, "a", new UUID(1, 2))));
    }
  }

  @Test
  void collatedKeysMatchAsTheCollatorCompares() throws SQLException {
    SqlCollation collation =
        new JavaCollation(
            SqlCollation.Coercibility.IMPLICIT,
            Locale.US,
            StandardCharsets.ISO_8859_1,
            Collator.TERTIARY);
    HeapTable table =
        Db.column(
            types ->
                types.createTypeWithCharsetAndCollation(
                    types.createSqlType(SqlTypeName.VARCHAR),
                    StandardCharsets.ISO_8859_1,
                    collation),
            List.of("\u0001 ", " ", "a\u0001", "a"));
    try (Db db = Db.sieve().with("T", table)) {
      assertEquals("1 2 3", db.rows("select id from t where x = any (?)", List.of(" ", "a")));
    }
  }

  /** Adds a number that the test sets to its argument, which must be a constant. */
  public static final class Shifted {
    static final AtomicInteger SHIFT = new AtomicInteger();
    private final FunctionContext context;

    public Shifted(FunctionContext context) {
      this.context = context;
    }

    public int eval(int value) {
      return context.isArgumentConstant(0) ? value + SHIFT.get() : -1;
    }
  }
}
