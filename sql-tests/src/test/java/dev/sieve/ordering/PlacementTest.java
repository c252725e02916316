package dev.sieve.ordering;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.Collections2;
import dev.sieve.embedding.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Where joins, filters and shared tables go. Each query's answer is also checked against DuckDB's.
 */
class PlacementTest {
  private static Shop shop;

  @BeforeAll
  static void open() throws SQLException {
    shop = new Shop();
  }

  @AfterAll
  static void close() throws SQLException {
    shop.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      select count(*) from sale s left join item i on s.item = i.id join store t on s.store = t.id where t.city = 3 and i.kind is null | group(filter((SALE + filter(STORE)) left ITEM))
      select count(*) from sale s, store t where s.store = t.id and exists (select 1 from city c where c.id = t.city and c.name = 'c3') | group((STORE semi filter(CITY)) + SALE)
      select count(*) from sale s, store t where s.store = t.id and t.city not in (select id from city where id > 0) | group((STORE anti filter(CITY)) + SALE)
      select count(*) from sale s, store t where s.store = t.id and (t.staff = 1 or t.city in (select id from city where name = 'c3')) | group(SALE + filter(STORE left_mark filter(CITY)))
      select count(*) from sale s left join store t on s.store = t.id join city c on t.city = c.id where c.name = 'c3' | group((STORE + filter(CITY)) + SALE)
      select count(*) from store t, sale s, city c where t.id = s.store and s.store = c.id | group((CITY + STORE) + SALE)
      select count(*) from store t, sale s, city c where t.id = s.store and s.store = c.area | group((CITY + SALE) + STORE)
      select count(*) from sale s, store t, city c, item i where s.store = t.id and t.city = c.id and s.item = i.id and (c.id = 1 and i.id = 1 or c.id = 2 and i.id = 2) | group((SALE + filter(ITEM)) + (STORE + filter(CITY)))
      select count(*) from city c, item i, store t where t.city = c.id | group((CITY + STORE) x ITEM)
      select count(*) from store t full join city c on t.id = c.id join item i on i.id = coalesce(c.id, 3) | group((STORE full CITY) + ITEM)
      select t.id from store t join (select distinct store from sale) s on s.store = t.id | (STORE semi SALE)
      select t.id from store t join (select distinct store, yr from sale) s on s.store = t.id | (STORE + group(SALE))
      """)
  void ordersJoins(String sql, String plan) throws SQLException {
    assertEquals(plan, shop.check(sql));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      select * from (select 'a' k, yr, count(*) n from sale group by yr union all select 'b', city, count(*) from store group by city) where k = 'a' and yr = 2001 | group(filter(SALE))
      select * from (select id from city union all select id from item) where id < 3 | union(filter(CITY), filter(ITEM))
      select count(*) from store t, city c where t.city = c.id and (t.staff = 1 and c.name = 'c5' or t.staff = 2 and c.name = 'c6') | group(filter(CITY) + filter(STORE))
      select count(*) from store t, city c where t.city = c.id and (t.staff = 1 and c.name = 'c5' or t.staff = 2) | group(CITY + filter(STORE))
      select count(*) from store t left join city c on t.city = c.id where t.city = 4 | group(filter(STORE) left filter(CITY))
      select count(*) from store t left join city c on t.city = c.id and t.city = 4 | group(STORE left CITY)
      select count(*) from store t left join city c on t.id = c.id where c.name is null | group(filter(STORE left CITY))
      select yr, qty, count(*) from sale group by yr, rollup (qty) having yr = 2001 | group(filter(SALE))
      select yr, qty, count(*) from sale group by yr, rollup (qty) having qty is null | filter(group(SALE))
      select * from (select city, rank() over (partition by city order by n) r from (select city, staff, count(*) n from store group by city, staff)) where city = 1 | window(group(filter(STORE)))
      select * from (select city, rank() over (order by n) r from (select city, count(*) n from store group by city)) where city = 1 | filter(window(group(STORE)))
      select count(*) from sale s join store t on s.store = t.id where coalesce(s.item, 0) = 5 | group(STORE + filter(SALE))
      select count(*) from (select * from store order by id limit 30) where city = 1 | group(filter(limit(STORE)))
      select count(*) from sale s join store t on s.store = t.id where 1 + 1 = 3 | group(values)
      """)
  void placesFilters(String sql, String plan) throws SQLException {
    assertEquals(plan, shop.check(sql));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      select count(*) from sale s join store t on s.store = t.id where 60 / t.staff > 20 | 8000
      select count(*) from sale s join store t on s.store = t.id where cast(t.code as integer) < 10 | 200
      select count(*) from sale s join store t on s.store = t.id join city c on cast(t.code as integer) = c.id | 400
      select count(*) from sale s, store t, city c where s.store = t.id and 60 / t.staff = c.id and c.id = s.qty + 9 | 728
      select count(*) from sale s join store t on s.store = t.id left join city c on cast(t.code as integer) = c.id where c.id > 9 | 200
      select count(*) from sale s join store t on s.store = t.id where exists (select 1 from city c where c.id = cast(t.code as integer)) | 400
      select count(*) from (select staff, min(id) m from store group by staff having min(id) < 1000) where 60 / staff > 20 | 2
      select count(*) from store t join city c on cast(t.code as integer) = c.id where cast(t.id as smallint) < 10 | 10
      select count(*) from (select * from store t where exists (select 1 from sale s where s.store = t.id)) where 60 / staff > 20 | 400
      select count(*) from (select id, case when staff > 0 then code else 'none' end c from store) t join city on t.id = city.id where cast(c as integer) < 5 | 5
      select count(*) from store t join city c on t.id = c.id where cast(case when staff > 0 then code end as integer) < 5 | 5
      select count(*) from (select staff from store except select 0 from city) where 60 / staff > 20 | 2
      """)
  void anExpressionThatCanFailStaysBehindItsGuard(String sql, String count) throws SQLException {
    // Without lists, the plan goes through Volcano.
    for (String properties : List.of("", "sieve.lists=false")) {
      try (Connection sieve = shop.connect(properties)) {
        assertEquals(List.of(count), Jdbc.rows(sieve, sql), properties);
      }
    }
  }

  @Test
  void aConditionThatWaitsForItsGuardStillFiltersItsTableAndStillFails() throws SQLException {
    String sql =
        "select count(*) from city c join store t on t.city = c.id where 60 / t.staff > 20";
    try (Connection sieve = shop.connect("")) {
      assertEquals("group(filter(CITY + filter(STORE)))", Shop.outline(sieve, sql));
      assertThrows(SQLException.class, () -> Jdbc.rows(sieve, sql));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      with t as (select yr, sum(qty) q from sale group by yr) select yr from t where q = (select max(q) from t) | 1
      with t as (select yr, qty, count(*) n, max(id) m from sale group by yr, qty) select a.n, b.m from t a join t b on a.qty = b.qty where a.yr = 2001 and b.yr = 2002 | 1
      with t as (select yr, qty, count(*) n from sale group by yr, qty), u as (select a.yr, max(b.n) n from t a join t b on a.qty = b.qty group by a.yr) select * from u x, u y, t where x.yr = y.yr + 1 and t.yr = x.yr | 1
      with t as (select yr, count(*) n from sale group by yr) select * from (select n, id from t, city where yr - 2000 = id and id < 3) a, (select n, id from t, city where yr - 2001 = id) b where a.id = b.id | 1
      with t as (select yr, count(*) n from sale group by yr) select count(*) from t union all select count(*) from t | 1
      with t as (select s.id, i.kind from sale s join item i on s.item = i.id) select count(*) from t a join t b on a.id = b.id | 2
      with t as (select yr, count(*) n from sale where rand() < 2 group by yr) select * from t a join t b on a.yr = b.yr | 1
      """)
  void aRepeatedTableRunsOnceWhereThatIsLessWork(String sql, int scans) throws SQLException {
    shop.table("SALE").takeScans();
    shop.check(sql);
    assertEquals(scans, shop.table("SALE").takeScans());
  }

  @Test
  void usesThatNeedDifferentBranchesShareNothing() throws SQLException {
    assertEquals(
        "(group(SALE) + group(STORE))",
        shop.check(
            """
            with t as (select 's' k, qty x, count(*) n from sale group by qty
              union all select 't', staff, count(*) from store group by staff)
            select a.n, b.n from t a join t b on a.x = b.x where a.k = 's' and b.k = 't'
            """));
  }

  @Test
  void theOrderInFromDoesNotMatter() throws SQLException {
    try (Connection sieve = shop.connect("")) {
      for (List<String> from :
          Collections2.permutations(List.of("sale s", "item i", "store t", "city c"))) {
        assertEquals(
            "group(((STORE + filter(CITY)) + SALE) + ITEM)",
            Shop.outline(
                sieve,
                "select count(*) from "
                    + String.join(", ", from)
                    + " where s.item = i.id and s.store = t.id and t.city = c.id and c.name = 'c3'"));
      }
    }
  }

  @Test
  void theSettingLeavesTheOrderToCalcite() throws SQLException {
    String sql =
        "select count(*) from store t, sale s, city c where t.id = s.store and s.store = c.id";
    try (Connection calcites = shop.connect("sieve.joinOrder=false")) {
      assertNotEquals(shop.check(sql), Shop.outline(calcites, sql));
      assertEquals(List.of("400"), Jdbc.rows(calcites, sql));
    }
  }

  @ParameterizedTest
  @CsvSource({"star, 17", "chain, 17", "cycle, 17", "clique, 17", "snowflake, 17", "snowflake, 70"})
  void aLargeJoinHasNoCrossProduct(String shape, int size) throws SQLException {
    List<String> from = new ArrayList<>();
    List<String> where = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      from.add("city c" + i);
      int parent =
          shape.equals("star")
              ? 0
              : shape.equals("snowflake") ? (i - 1) / 3 : (i + size - 1) % size;
      for (int other = 0; other < size; other++) {
        if (shape.equals("clique")
            ? other < i
            : other == parent && (i > 0 || shape.equals("cycle"))) {
          where.add("c%d.area = c%d.area".formatted(i, other));
        }
      }
    }
    Collections.shuffle(from, new Random(size));
    String sql =
        "select count(*) from " + String.join(", ", from) + " where " + String.join(" and ", where);
    try (Connection sieve = shop.connect("")) {
      assertFalse(Shop.outline(sieve, sql).contains(" x "));
      assertEquals(List.of("20"), Jdbc.rows(sieve, sql));
    }
  }

  @Test
  void nestedProjectionsDoNotBlowUpACondition() throws SQLException {
    String table = "select t.id x, c.id y from store t join city c on t.city = c.id";
    for (int i = 0; i < 40; i++) {
      table = "select case when x > y then x else y end x, y from (" + table + ")";
    }
    try (Connection sieve = shop.connect("")) {
      assertEquals(
          List.of("30"),
          Jdbc.rows(
              sieve,
              "select count(*) from (" + table + ") p join item i on p.x = i.id where x < 30"));
    }
  }

  @Test
  void aWindowMayReadRowsThatAreSortedInSeveralWays() throws SQLException {
    shop.check(
        """
     select id from city c where id not in (select rank() over (partition by v order by v)
       from (values (1, 3), (1, 1)) q(v, x) where x = c.id and v >= c.id)
     """);
  }
}
