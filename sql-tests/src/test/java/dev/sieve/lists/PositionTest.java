package dev.sieve.lists;

import static dev.sieve.lists.Db.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sieve.data.HeapTable;
import dev.sieve.embedding.Sink;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.apache.calcite.schema.impl.ViewTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A list runs on a set wherever it stands. In each query, {@code #} is {@code 1, 3}, or longer. */
class PositionTest {
  private static final HeapTable T = Db.column(SqlTypeName.INTEGER, 0, 1, 2, 3, null);

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          select id, x in (#) from t; 0|false 1|true 2|false 3|true 4|null
          select id from t where x in (#) or id = 4; 1 3 4
          select id from t where x in (#) or x is null; 1 3 4
          select id from t where not (x in (#) and id > 1); 0 1 2
          select id from t where (x in (#)) is not true; 0 2 4
          select id from t where x = any (#); 1 3
          select id from t where x + 1 not in (#); 1 3
          select id from t where coalesce(x, 3) in (#); 1 3 4
          select id from t where x in (#) or x > 1 and x < 3; 1 2 3
          select id from t where x not in (#) and x > 0; 2
          select id from t where x in (#) or x < 0 or id > 3; 1 3 4
          select id from t where x not in (#) and x > 0 and id < 3 or id = 4; 2 4
          select id from t where x in (#, id * id); 0 1 3
          select sum(case when x in (#) then 10 when x not in (#) then 1 end) from t; 22
          select count(*) filter (where x not in (#)) from t; 2
          select x in (#), count(*) from t group by x in (#); false|2 null|1 true|2
          select not (x in (#)), count(*) from t group by x in (#); false|2 null|1 true|2
          select x, x in (#) from t where id < 2 group by rollup (x); 0|false 1|true null|null
          select id from t group by id having sum(x) in (#); 1 3
          select id from t order by x in (#) desc nulls last, id desc limit 1; 3
          select id, count(*) over (partition by x in (#)) from t where id > 2; 3|1 4|1
          select id from t qualify row_number() over (order by id) in (#); 0 2
          select a.id, b.id from t a left join t b on a.id = b.id and a.x in (#) where a.id < 2; 0|null 1|1
          select a.id, b.id from t a join t b on a.x + b.x in (#) where a.id = 1; 1|0 1|2
          select id from t a where exists (select 1 from t b where b.id = a.id + 1 and a.x + b.x in (#)); 0 1
          select id, (select count(*) from t b where b.id < a.id and b.x in (#)) from t a where id > 2; 3|1 4|2
          select id from t where (select max(x) from t) in (#) and id < 1; 0
          select id from t where x in (#, (select min(x) from t)); 0 1 3
          select id from t a where exists (select 1 from t b where b.id = 4 and b.id - 2 in (a.x, #)); 2
          select id from v; 1 3
          """)
  void runsOnASet(String query, String expected) throws SQLException {
    for (int padding : new int[] {0, 5_000}) {
      String list = "1, 3" + Db.padding(padding);
      String sql = query.replace("#", list);
      try (Db db = Db.sieve().with("T", T)) {
        if (query.endsWith("from v")) {
          String view = "select * from t where x in (" + list + ")";
          db.schema()
              .add("V", ViewTable.viewMacro(db.schema(), view, List.of(), List.of("V"), false));
        }
        assertEquals(expected, db.rows(sql), "with padding " + padding);
        String plan = db.plan(sql);
        assertTrue(plan.length() < 2_500, plan);
        if (padding > 0) {
          assertContains(plan, "strategy=[BITMAP]");
        }
      }
    }
  }

  /** Calcite compiles a lambda on its own, so there the list is comparisons. */
  @Test
  void lambda() throws SQLException {
    String list = "1, 3" + Db.padding(30);
    try (Db db = Db.sieve("fun=all").with("T", T)) {
      assertEquals(
          "1 3",
          db.rows(
              "select id from t where \"EXISTS\"(array[x], e -> cast(e as integer) in ("
                  + list
                  + "))"));
    }
  }

  @Test
  void insertAndDelete() throws SQLException {
    Sink target = new Sink();
    try (Db db = Db.sieve().with("T", T).with("U", target);
        Statement statement = db.connection().createStatement()) {
      String more = Db.padding(5_000) + ")";
      assertEquals(
          3, statement.executeUpdate("insert into u select id from t where x not in (0" + more));
      assertEquals(1, statement.executeUpdate("delete from u where k in (2, 2.5" + more));
      assertEquals(List.of(1L, 3L), target.rows);
    }
  }
}
