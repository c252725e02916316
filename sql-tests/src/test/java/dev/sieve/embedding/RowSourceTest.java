package dev.sieve.embedding;

import static com.google.common.base.Preconditions.checkState;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Throwables;
import dev.sieve.Sieve;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.calcite.adapter.java.ReflectiveSchema;
import org.apache.calcite.jdbc.CalciteConnection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that reuse rows, block, fail, or hold Java objects. */
class RowSourceTest {
  private static final int ROWS = 3000;
  private static final String COLUMNS =
      "t.n + 0, t.s, t.d, cast(t.ts as varchar), t.a[1], t.m['x']";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select " + COLUMNS + " from t where k in (7, 107, 207, 699)",
        "select " + COLUMNS + " from (select * from t order by s, d offset 5) t",
        "select t.a[1], sum(d) over (partition by s) from t where d > 1",
        "select s, listagg(cast(m['x'] as varchar)) within group (order by d), count(a) from t group by s",
        "select " + COLUMNS + " from t where s not in ('s1', 's2', 's3') order by d desc limit 40",
        "select " + COLUMNS + ", u.a[1], cast(u.ts as varchar) from t join t u on t.k = u.n",
        "select "
            + COLUMNS
            + " from t where not exists (select 1 from t u where u.k = t.n and u.a[1] > t.n)",
        "select s, sum(n), max(a[1]), min(m['x']), sum(d) from t where k in (1, 2, 3, 4, 500) group by s",
      })
  void reusedRowsAndValuesGiveTheSameAnswer(String sql) throws SQLException {
    try (Connection stock = Jdbc.stock(Map.of("T", ReusingTable.honest(ROWS)))) {
      List<String> expected = Jdbc.rows(stock, sql);
      assertFalse(expected.isEmpty());
      for (ReusingTable table :
          List.of(
              new ReusingTable(ROWS, 0, 1),
              new ReusingTable(ROWS, 0, 64),
              new ReusingTable(ROWS, 1500, 3))) {
        try (Connection sieve = Jdbc.sieve("", Map.of("T", table))) {
          assertEquals(expected, Jdbc.rows(sieve, sql));
        }
      }
    }
  }

  /** The source fails the test where a real one would wait. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "select v from t where k in (0, 1, 70000, 80000)",
        "select v + 0 from t where k + 1 in (1, 2, 70001, 80001) or v < 0",
        "select v from t where k in (select k from few)",
        "select t.v from t join few on t.k = few.k",
        "select t.v from t join few a on t.k = a.k join few b on a.v = b.v",
        "select t.v from t left join few on t.k = few.k where few.k is not null or t.v < 0",
        "select v from t where k in (0, 1, 70000, 80000) union all select v from few",
      })
  void aReadyRowDoesNotWaitForTheNext(String sql) throws SQLException {
    Numbers source = new Numbers(Long.MAX_VALUE).withStatistics(false);
    source.beforeRow(
        row ->
            assertTrue(row <= 70_000, "the source was asked for a row that it does not have yet"));
    Numbers few = new Numbers(3).keyed(i -> i < 2 ? i : 70_000).withStatistics(false);
    try (Connection sieve = Jdbc.sieve("", Map.of("T", source, "FEW", few));
        Statement statement = sieve.createStatement()) {
      assertEquals(List.of(0L, 1L, 70_000L), first(statement.executeQuery(sql), 3));
      statement.setMaxRows(3);
      assertEquals(List.of(0L, 1L, 70_000L), first(statement.executeQuery(sql), 4));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select 10 / (5 - v) from t where k in (0, 1, 5, 9)",
        "select 2 from t where k in (0, 1, 5, 9) and 10 / (5 - v) > 0",
        "select 10 / (5 - t.v) from t join (values 0, 1, 5, 9) u (k) on t.k = u.k",
      })
  void anExpressionsErrorComesAfterTheRowsBeforeIt(String sql) throws SQLException {
    try (Connection sieve = Jdbc.sieve("", Map.of("N", new Numbers(100)));
        Statement statement = sieve.createStatement()) {
      for (String source :
          List.of(
              "n",
              "(values "
                  + LongStream.range(0, 100)
                      .mapToObj(i -> "(" + i + ", " + i + ")")
                      .collect(Collectors.joining(", "))
                  + ") x (k, v)")) {
        ResultSet rows = statement.executeQuery("with t as (select * from " + source + ") " + sql);
        assertEquals(List.of(2L, 2L), first(rows, 2));
        assertInstanceOf(
            ArithmeticException.class,
            Throwables.getRootCause(assertThrows(Exception.class, () -> first(rows, 1))));
      }
    }
  }

  @Test
  void aSourcesErrorComesAfterTheRowsBeforeIt() throws SQLException {
    Numbers source = new Numbers(100);
    source.beforeRow(row -> checkState(row < 7, "row 7 is damaged"));
    try (Connection sieve = Jdbc.sieve("", Map.of("T", source));
        Statement statement = sieve.createStatement()) {
      ResultSet rows = statement.executeQuery("select v from t where k in (1, 3, 5, 50)");
      assertEquals(List.of(1L, 3L, 5L), first(rows, 3));
      Jdbc.assertContains(
          Throwables.getRootCause(assertThrows(Exception.class, rows::next)).getMessage(), "row 7");
      assertEquals(0, source.stillOpen());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "insert into t select k + 1000 from t",
        "insert into t select k + 1000 from t where k not in (-1, -2, -3)",
        "insert into t select t.k + 1000 from t join n on mod(t.k, 1000) = n.k",
        "insert into t select k + 1000 from n where k + 999 not in (select k from t)",
      })
  void anInsertSeesItsTableAsItWas(String sql) throws SQLException {
    Sink table = new Sink();
    LongStream.range(0, 500).forEach(table.rows::add);
    try (Connection sieve = Jdbc.sieve("", Map.of("T", table, "N", new Numbers(500)));
        Statement statement = sieve.createStatement()) {
      assertEquals(500, statement.executeUpdate(sql));
      assertEquals(
          LongStream.concat(LongStream.range(0, 500), LongStream.range(1000, 1500))
              .boxed()
              .toList(),
          table.rows.stream().sorted().toList());
    }
  }

  public static class Place {
    public int x = 3;
    public String name = "quay";

    @Override
    public String toString() {
      return name + x;
    }
  }

  @SuppressWarnings("JavaUtilDate")
  public static class Item {
    public int id = 1;
    public boolean flag = true;
    public byte tiny = 2;
    public short small = 3;
    public float ratio = 1.5f;
    public char letter = 'b';
    public Character maybe = 'c';
    public java.util.Date moment = new java.util.Date(86_400_000L);
    public java.sql.Date birth = java.sql.Date.valueOf("2020-02-29");
    public java.sql.Time clock = java.sql.Time.valueOf("10:20:30");
    public java.sql.Timestamp stamp = java.sql.Timestamp.valueOf("2020-02-29 10:20:30");
    public BigDecimal price = new BigDecimal("1.50");
    public Place place = new Place();

    public Object anything = "x";
  }

  public static class Shop {
    public Item[] items = {new Item()};
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "flag",
        "tiny",
        "small",
        "ratio",
        "letter",
        "maybe",
        "moment",
        "birth",
        "clock",
        "stamp",
        "price",
        "place",
        "anything",
        "letter = 'b'",
        "maybe is null",
        "i.place.x + 1",
        "i.place.name",
        "birth > date '2020-01-01'",
        "moment is null",
        "cast(stamp as date)",
        "tiny + small",
        "price * 2",
        "case when flag then letter end",
      })
  void everyFieldOfAJavaObjectWorksBesideAListAndAJoin(String field) throws SQLException {
    try (Connection stock = DriverManager.getConnection("jdbc:calcite:lex=JAVA");
        Connection sieve = Sieve.wrap(stock)) {
      stock
          .unwrap(CalciteConnection.class)
          .getRootSchema()
          .add("shop", new ReflectiveSchema(new Shop()));
      List<String> expected = Jdbc.rows(stock, "select " + field + ", 1 from shop.items i");
      for (String rest :
          List.of(
              "where id in (1, 5, 9)",
              "join (values 1, 2) v (k) on k = id",
              "where id in (select id from shop.items)")) {
        assertEquals(
            expected, Jdbc.rows(sieve, "select " + field + ", 1 from shop.items i " + rest), rest);
      }
    }
  }

  private static List<Long> first(ResultSet rows, int count) throws SQLException {
    List<Long> values = new ArrayList<>();
    while (values.size() < count && rows.next()) {
      values.add(rows.getLong(1));
    }
    return values;
  }
}
