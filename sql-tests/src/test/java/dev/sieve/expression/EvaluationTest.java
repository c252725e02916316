package dev.sieve.expression;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Throwables;
import dev.sieve.data.ArrowTables;
import dev.sieve.data.HeapTable;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.calcite.adapter.java.ReflectiveSchema;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.runtime.Hook;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.impl.ScalarFunctionImpl;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which rows an expression sees, how often it is evaluated, and what is compiled for it. */
public class EvaluationTest {
  private static final int ROWS = 20_000;
  private static final AtomicInteger CALLS = new AtomicInteger();

  private Connection connection;

  /** A host's function with a side effect. */
  public static int counted(int value) {
    CALLS.incrementAndGet();
    return value;
  }

  /** K is 0 where N is NULL, and S, which is encoded, is a numeral where K is not 0. */
  @BeforeEach
  void connect() throws SQLException {
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (int id = 0; id < ROWS; id++) {
      int k = id % 10;
      rows.add(new @Nullable Object[] {id, k, k == 0 ? null : k, k == 0 ? "none" : "" + k});
    }
    HeapTable table = HeapTable.of("ID INTEGER, K INTEGER, N INTEGER NULL, S VARCHAR", rows);
    connection = DriverManager.getConnection("jdbc:sieve:sieve.threads=2");
    SchemaPlus schema = connection.unwrap(CalciteConnection.class).getRootSchema();
    schema.add("T", ArrowTables.DEFAULT.withDictionaries().inMemory(table));
    schema.add(
        "COUNTED",
        Objects.requireNonNull(ScalarFunctionImpl.create(EvaluationTest.class, "counted")));
    CALLS.set(0);
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
      18000; select count(*) from t where k <> 0 and 10 / k > 0
      20000; select count(*) from t where k = 0 or 10 / k > 0
      2000;  select count(*) from t where s not like 'n%' and 10 / k > 9 and id >= 0
      18000; select count(*) from t where n + 10 / k > 0
      18000; select count(case when k > 0 then 10 / k end) from t
      20000; select count(coalesce(id, 10 / k)) from t
      2000;  select count(*) from t where k > 0 and cast(s as integer) = 3
      90000; select sum(cast(s as integer)) from t where k > 0
      16000; select count(case when k > 4 then 9 / k when k > 0 and 9 / k < 9 then 9 / k end) from t
      56000; select sum(case when k > 4 then 9 / k else 0 end + case when k > 0 then 9 / k else 0 end) from t
      """)
  void aGuardKeepsRowsFromWhatWouldFail(int expected, String sql) throws SQLException {
    assertEquals(expected, number(sql));
  }

  /** The last conjunct would drop the most rows, and with them the one that fails. */
  @Test
  void noConjunctPassesOneThatCanFail() {
    String sql = "select count(*) from t where k >= 0 and 1 / (id - 19990) < 2 and n = 5";
    assertEquals(
        "/ by zero",
        Throwables.getRootCause(assertThrows(Exception.class, () -> number(sql))).getMessage());
  }

  @Test
  void aHostsFunctionIsCalledForEachRowThatReachesIt() throws SQLException {
    assertEquals(
        2000, number("select count(*) from t where k = 3 and counted(char_length(s)) > 0"));
    assertEquals(2000, CALLS.getAndSet(0));
    assertEquals(0, number("select counted(id) from t"));
    assertEquals(1, CALLS.get());
  }

  @Test
  void onlyAFunctionWithoutAKernelIsCompiled() throws SQLException {
    assertFalse(
        code(
                connection,
                "select upper(s), k * 1.5 / n, case when s like ? then 1 end from t where id > ? + 1")
            .contains("RowCode"));
    String code = code(connection, "select sin(k * 1.5) from t where s like 'a%'");
    assertTrue(code.contains("RowCode") && code.contains("sin("), code);
    assertFalse(code.contains("multiply") || code.contains("like"), code);
  }

  /** A row of a table of Java objects. */
  public static final class Item {
    public final int id;
    public final int[] parts;

    public Item(int id, int[] parts) {
      this.id = id;
      this.parts = parts;
    }
  }

  /** Its keys are longs, of which the second is no int. */
  public static final class Stock {
    public final long id;

    public Stock(long id) {
      this.id = id;
    }
  }

  /** A schema of Java objects. */
  public static final class Shop {
    public final Item[] items = {new Item(1, new int[] {7})};
    public final Stock[] stocks = {new Stock(1), new Stock((1L << 32) + 1)};
  }

  @Test
  void fieldsKeepTheirValuesUnderImplicitCasts() throws SQLException {
    connection
        .unwrap(CalciteConnection.class)
        .getRootSchema()
        .add("SHOP", new ReflectiveSchema(new Shop()));
    assertEquals(
        1,
        number(
            """
        select i."id", i."parts" from shop."stocks" s left join shop."items" i on i."id" = s."id"
        where i."id" < 3"""));
  }

  /** The Java that Calcite compiles for a query. */
  static String code(Connection connection, String sql) throws SQLException {
    StringBuilder code = new StringBuilder();
    try (Hook.Closeable hook =
        Hook.JAVA_PLAN.addThread(
            (String java) -> {
              code.append(java);
            })) {
      connection.prepareStatement(sql).close();
    }
    return code.toString();
  }

  private int number(String sql) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql);
        ResultSet result = statement.executeQuery()) {
      assertTrue(result.next());
      return result.getInt(1);
    }
  }
}
