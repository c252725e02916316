package dev.sieve.lists;

import static dev.sieve.lists.Db.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.ImmutableList;
import dev.sieve.data.HeapTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.runtime.Hook;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.TableFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How lists show in plans, and the queries that the rules must leave alone. */
class PlanTest {
  private static final HeapTable T = Db.column(SqlTypeName.INTEGER, 0, 1, 2, 3, null);

  @Test
  void oneNodePerPredicate() throws SQLException {
    try (Db db = Db.sieve().with("T", T)) {
      assertEquals(
          """
          SieveFilter(key=[$0], test=[NOT IN], nulls=[drop unknown], strategy=[BITMAP], \
          list=[7, 1001, 1003, 1005, 1007, 1009, 1011, 1013, ... 101 items])
            SieveFilter(key=[$1], test=[IN], nulls=[drop unknown], strategy=[RANGE], list=[1, 2, 3])
              EnumerableTableScan(table=[[T]])
          """,
          db.plan("select * from t where x in (1, 2, 3) and id not in (7" + Db.padding(100) + ")"));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "x = 1 or x = 3",
        "x <> 1 and x <> 3",
        "x = ? or x = ?",
        "(id, x) in ((1, 1), (2, 3))",
        "x in (1 + 1, abs(-3))"
      })
  void otherSpellingsAreLists(String predicate) throws SQLException {
    try (Db db = Db.sieve().with("T", T)) {
      assertContains(db.plan("select * from t where " + predicate), "SieveFilter(key=[");
    }
  }

  @Test
  void pointsLeaveTheirRanges() throws SQLException {
    try (Db db = Db.sieve().with("T", T)) {
      assertContains(
          db.plan("select * from t where x in (1, 3) or x between 10 and 20"),
          "IN{list=[1, 3]",
          ">=($1, 10)");
      assertContains(db.plan("select * from t where x in (1, 3) or x is null"), "IN{list=[1, 3]");
    }
  }

  @Test
  void listsThatStartAlikeAreToldApart() throws SQLException {
    String start = "x in (7" + Db.padding(40);
    try (Db db = Db.sieve().with("T", T)) {
      assertEquals(
          "1 2",
          db.rows(
              "select id from t where "
                  + start
                  + ", 1) union all select id from t where "
                  + start
                  + ", 2)"));
      assertEquals(
          "true|false", db.rows("select " + start + ", 1), " + start + ", 2) from t where id = 1"));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select * from t where x = 1",
        "select * from t where x = ?",
        "select * from t where x <> 1 and id <> 2",
        "select * from t where x between 1 and 3 or x > 10",
        "select * from t where x = 1 or id = 2",
        "select * from t where x in (id, id + 1)",
        "select * from t where x > any (1, 2)",
        "select * from t where array[id] in (array[1], array[2])"
      })
  void otherConditionsAreNoLists(String sql) throws SQLException {
    try (Db db = Db.sieve().with("T", T)) {
      String plan = db.plan(sql);
      assertFalse(plan.contains("list="), plan);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 30})
  void theSwitchLeavesListsToCalcite(int padding) throws SQLException {
    String sql = "select id from t where x in (1, 3" + Db.padding(padding) + ")";
    try (Db db = Db.sieve("sieve.lists=false;sieve.joins=false").with("T", T);
        Db stock = Db.stock().with("T", T)) {
      assertEquals(stock.plan(sql), db.plan(sql));
      assertContains(db.rows("explain analyze " + sql), "IN list on $1: sieve.lists is false");
    }
  }

  @Test
  void analyzeGivesTheStrategyOrTheReason() throws SQLException {
    try (Db db = Db.sieve().with("T", T).with("A", Db.column(SqlTypeName.ANY, 1, 2L, "c"))) {
      assertContains(
          db.rows("explain analyze select id from t where x in (?, ?, ?)", 1, 2, 3), "RANGE");
      String any = "select id from a where x in (1, 2" + Db.padding(30) + ")";
      assertContains(db.rows("explain analyze " + any), "no set compares ANY");
    }
  }

  @Test
  void aMaterializedViewStillServesAShortList() throws SQLException {
    String model =
        """
        {version: '1.0', defaultSchema: 'S', schemas: [{name: 'S', type: 'map', tables: [{name: 'T', \
        type: 'custom', factory: '%s'}]}, {name: 'M', materializations: [{table: 'ODD', \
        sql: 'select id, x from s.t where x in (1, 3, 5)'}]}]}"""
            .formatted(Numbers.class.getName());
    try (Db db = Db.sieve("model=inline:" + model)) {
      String sql = "select id from t where x in (3, 1, 5)";
      assertEquals("1 3", db.rows(sql));
      assertContains(db.plan(sql), "table=[[M, ODD]]");
    }
  }

  /** Gives a model the table {@link #T}. */
  public static final class Numbers implements TableFactory<Table> {
    @Override
    public Table create(
        SchemaPlus schema,
        String name,
        Map<String, Object> operand,
        @Nullable RelDataType rowType) {
      return T;
    }
  }

  @Test
  void textStaysText() throws SQLException {
    List<String> texts =
        List.of(
            "\"); System.exit(1); //",
            "\\",
            "\\u0022",
            "*/ /*",
            "it's",
            "--",
            "a\nb",
            "]), x=[",
            "?",
            "%s",
            "x".repeat(70_000));
    String list = Db.items(texts.size(), i -> "'" + texts.get(i).replace("'", "''") + "'");
    List<String> values = ImmutableList.<String>builder().addAll(texts).add("it''s", "\"").build();
    List<String> code = new ArrayList<>();
    try (Db db =
            Db.sieve()
                .with("T", Db.column(types -> types.createSqlType(SqlTypeName.VARCHAR), values));
        Hook.Closeable unused = Hook.JAVA_PLAN.addThread((Consumer<String>) code::add)) {
      for (String items : List.of(list, list + ", " + list)) {
        String sql =
            "select count(*), count(case when x in (@) then 1 end) from t where x || '' in (@)"
                .replace("@", items);
        assertEquals(texts.size() + "|" + texts.size(), db.rows(sql));
        String plan = db.plan(sql);
        assertTrue(
            plan.length() < 2_000
                && plan.lines().allMatch(line -> line.matches(" *(Sieve|Enumerable).*")),
            plan);
      }
    }
    assertEquals(List.of(), code);
  }
}
