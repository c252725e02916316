package dev.sieve.lists;

import static dev.sieve.lists.Db.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.sieve.data.HeapTable;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.jdbc.JdbcSchema;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.FilterableTable;
import org.apache.calcite.schema.ProjectableFilterableTable;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A source still gets the lists that it can take, and Sieve runs the rest. */
class AdapterTest {
  private static final HeapTable T = Db.column(SqlTypeName.INTEGER, 0, 1, 2, 3, null);

  /**
   * Remembers what it is offered. If it takes the filters, it returns row 4 alone, as no list
   * would.
   */
  private static class Offered extends AbstractTable {
    final List<String> offers = new ArrayList<>();
    private final boolean takes;

    Offered(boolean takes) {
      this.takes = takes;
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory types) {
      return T.getRowType(types);
    }

    Enumerable<@Nullable Object[]> rows(List<RexNode> filters) {
      filters.forEach(filter -> offers.add(filter.toString()));
      boolean taken = takes && !filters.isEmpty();
      if (taken) {
        filters.clear();
      }
      return Linq4j.asEnumerable(T.rows().subList(taken ? 4 : 0, 5));
    }
  }

  private static final class Filterable extends Offered implements FilterableTable {
    Filterable(boolean takes) {
      super(takes);
    }

    @Override
    public Enumerable<@Nullable Object[]> scan(DataContext root, List<RexNode> filters) {
      return rows(filters);
    }
  }

  private static final class Projectable extends Offered implements ProjectableFilterableTable {
    Projectable(boolean takes) {
      super(takes);
    }

    @Override
    public Enumerable<@Nullable Object[]> scan(
        DataContext root, List<RexNode> filters, int @Nullable [] projects) {
      return rows(filters)
          .select(
              row ->
                  projects == null ? row : IntStream.of(projects).mapToObj(i -> row[i]).toArray());
    }
  }

  private static Offered table(boolean projects, boolean takes) {
    return projects ? new Projectable(takes) : new Filterable(takes);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTableIsOfferedWhatStockOffersIt(boolean projects) throws SQLException {
    Offered mine = table(projects, true);
    Offered theirs = table(projects, true);
    try (Db db = Db.sieve().with("T", mine);
        Db stock = Db.stock().with("T", theirs)) {
      for (String predicate : List.of("x in (1, 3)", "x not in (1, 3) and id > 0", "x in (?, ?)")) {
        String sql = "select id from t where " + predicate;
        Object[] values = predicate.contains("?") ? new Object[] {1, 3} : new Object[0];
        assertEquals("4", stock.rows(sql, values));
        assertEquals("4", db.rows(sql, values));
      }
      assertEquals(theirs.offers, mine.offers);
      assertEquals("4", db.rows("select id from t where x in (1" + Db.padding(500) + ")"));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDeclinedListRunsInSieve(boolean projects) throws SQLException {
    Offered table = table(projects, false);
    try (Db db = Db.sieve().with("T", table)) {
      for (int padding : new int[] {0, 998}) {
        String sql = "select id from t where x in (1, 3" + Db.padding(padding) + ") and id > 1";
        assertEquals("3", db.rows(sql));
        assertContains(db.plan(sql), "SieveFilter", "strategy=[", "unless=[the table takes it]");
      }
      assertEquals(2, table.offers.size());
      assertEquals("3", db.rows("select id from t where x in (?, ?)", 1.5, 3));
      assertEquals("0 1 2 3", db.rows("select id from t where x not in (?)", 1.5));
      assertEquals("1 2", db.rows("select id from t where x in (?)", List.of(1, 2)));
      assertEquals(
          "1",
          db.rows(
              "select id from t where (id, x) in (" + Db.items(300, i -> "(" + i + ", 1)") + ")"));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aListTooLongToOfferRunsInSieve(boolean projects) throws SQLException {
    Offered table = table(projects, false);
    try (Db db = Db.sieve().with("T", table)) {
      String sql =
          "select id from t where x not in (0" + Db.padding(5_000) + ") and id < 3 and 6 / x > 3";
      assertEquals("1", db.rows(sql));
      assertEquals(List.of("<($0, 3)"), table.offers);
      assertContains(db.plan(sql), "SieveFilter(key=[$1], test=[NOT IN]");
    }
  }

  /**
   * A connection with the schema DB: a database of its own whose table T has the rows of {@link
   * #T}.
   */
  private static Db overDatabase() throws SQLException {
    String url = "jdbc:hsqldb:mem:" + UUID.randomUUID();
    try (Connection database = DriverManager.getConnection(url, "SA", "");
        Statement statement = database.createStatement()) {
      statement.execute("create table t (id integer not null, x integer, s varchar(20))");
      statement.execute(
          "insert into t values (0, 0, 'a'), (1, 1, 'it''s'), (2, 2, '--'), (3, 3, 'd'), (4, null, null)");
    }
    Db db = Db.sieve();
    db.schema()
        .add(
            "DB",
            JdbcSchema.create(
                db.schema(), "DB", JdbcSchema.dataSource(url, null, "SA", ""), null, "PUBLIC"));
    return db;
  }

  @Test
  void aDatabaseGetsItsLists() throws SQLException {
    try (Db db = overDatabase()) {
      Map<String, String> answers =
          Map.of(
              "x in (1, 3, 2.5)",
              "1 3",
              "x in (1, 3" + Db.padding(998) + ")",
              "1 3",
              "id = 0 or x in (1, null" + Db.padding(30) + ")",
              "0 1",
              "x not in (1, 3" + Db.padding(100) + ")",
              "0 2",
              "s in ('it''s', '--', "
                  + Db.items(50, i -> "'too long for the column " + i + "'")
                  + ")",
              "1 2",
              "(id, x) in (" + Db.items(40, i -> "(" + i + ", 1)") + ")",
              "1");
      for (Map.Entry<String, String> answer : answers.entrySet()) {
        String sql = "select id from db.t where " + answer.getKey();
        assertEquals(answer.getValue(), db.rows(sql));
        assertFalse(db.plan(sql).contains("SieveFilter"), sql);
      }
      String parameters = "select id from db.t where x in (?, ?)";
      assertEquals("1 3", db.rows(parameters, 1, 3));
      assertContains(db.plan(parameters), "SieveRemoteScan", "IN (?0, ?1)");
    }
  }

  @Test
  void aDatabaseGetsLongListsAndArrays() throws SQLException {
    try (Db db = overDatabase()) {
      String sql = "select id from db.t where x in (1, 3" + Db.padding(999) + ") and id > 1";
      assertEquals("3", db.rows(sql));
      assertContains(db.plan(sql), "SieveRemoteScan", "IN (1, 3, ", "> 1");
      assertEquals("1 3", db.rows("select id from db.t where x = any (?)", List.of(1, 3)));
      assertEquals(
          "3|true", db.rows("select id, x in (3" + Db.padding(2_000) + ") from db.t where id = 3"));
    }
  }

  @Test
  void aDatabaseGetsTheWholeOfAChange() throws SQLException {
    try (Db db = overDatabase();
        Statement statement = db.connection().createStatement()) {
      String more = Db.padding(1_500) + ")";
      assertEquals(2, statement.executeUpdate("update db.t set s = 'z' where x in (1, 3" + more));
      assertEquals(2, statement.executeUpdate("delete from db.t where x not in (1, 3" + more));
      assertEquals("1|z 3|z 4|null", db.rows("select id, s from db.t"));
    }
  }
}
