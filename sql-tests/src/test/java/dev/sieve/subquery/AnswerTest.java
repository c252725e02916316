package dev.sieve.subquery;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sieve.data.HeapTable;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.schema.impl.ViewTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Positions, operators and errors that the random queries do not have. */
class AnswerTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          select id, m from v | 1:true 2:null 3:true 4:false 5:false
          select id from v where m is not true and g in (select g from i) | 2
          select id, exists (select 1 from i where i.x = t.z) from (select x * 2 as z, id from o) t | 1:true 2:false 3:false 4:false 5:true
          select n from (select n, n in (select id from i where i.g = t.n) as m from (select row_number() over (order by id) as n from o) t) where m | 1
          select id from (select id, rank() over (order by id) in (select x from i) as m from o) where m | 1 2 4 5
          select id, sum(case when x in (select x from i where i.g = o.g) then 1 else 0 end) over (order by id) from o | 1:1 2:1 3:2 4:2 5:2
          select id from o order by x in (select x from i where i.g = o.g), id desc limit 3 | 3 4 5
          select x in (select x from i where i.g = o.g), count(*) from o group by x in (select x from i where i.g = o.g) | false:2 null:1 true:2
          select count(*) filter (where x in (select x from i where i.g = o.g)) from o | 2
          select g, x from o group by g, x having exists (select 1 from i where i.x = o.x) and not exists (select 1 from i where i.g = o.g and i.x = 8) | 2:5 null:4
          select g from o group by g having g in (select count(*) over (partition by g) from i) | 1 2
          values (exists (select 1 from i), 4 in (select x from i), 9 in (select x from i)) | true:true:null
          select null in (select x from i where false), (1, null) in (select g, x from i) | false:null
          select id from o where exists (select 1 from i where i.g = o.g qualify row_number() over (order by id) = 2) | 1 2 3
          select id from o where g in (select grouping(g) from i where i.x > o.x + 4 group by cube (g)) | 1 2
          select id from o where exists (select 1 from i where id > 9 group by rollup (g)) and id < 3 | 1 2
          select id from o where exists (select 1 from i where i.id = o.id and coalesce(i.x, i.id + 9) < 3) | ""
          select id, (select cardinality(collect(id)) from i where i.g = o.g) from o where exists (select 1 from i) | 1:2 2:2 3:2 4:0 5:0
          select id from o where 4 in (select u from unnest(array[o.x, o.g]) as t (u)) | 1 5
          select id, 4 in (select u from unnest(array[o.x, o.g]) as t (u)) from o | 1:true 2:null 3:false 4:false 5:true
          select id, u from o, unnest(array[o.x, o.g]) as t (u) where u in (select x from i where x > 3) | 1:4 3:5 5:4
          select id, array(select x from i where i.g = o.g order by id), unique (select 1 from i where i.x = o.x) from o where id in (select g from i) | 1:[4, 8]:false 2:[4, 8]:true
          select (select array[x, id] from i where i.id = o.g) from o where id in (select g from i) | [4, 1] [4, 1]
          with recursive r (n) as (values 4 union all select n + 1 from r where n + 1 in (select id from i)) select * from r | 4 5 6 7
          select count(*) from (select id, count(*) over () as n from o) t where exists (select x from i where x > 1 and x < t.n intersect select x from i where x > 3) | 5
          select id from o where exists (select 1 from i group by g having (count(*) > sum(cast(x as double))) is null or g = 7) and id = 1 | 1
          select o.id, i.id from o, i where o.id < 3 and exists (select 1 from i k where k.g = o.g and k.x = i.x) | 1:1 1:2 1:5 2:1 2:2 2:5
          select id from o where id < 3 and x not in (select k from (select cast(null as int) as k from i) t where t.k = o.g) | 1 2
          select id from o where exists (select 1 from i a where a.g in (select max(b.id) from i b where b.id = o.g group by b.x having sum(distinct b.id) - b.x in (-3, 1))) | 1 2
          select n, n in (select id from i where i.g = t.n), exists (select 1 from i where i.x = t.n) from (select max(g) over () as n from o where id < 3) t | 1:true:true 1:true:true
          select id from (select sum(x), sum(x) from i where x not in (select x from i)) t cross join o where id + 0 in (select g from i) | 1 2
          select id from o where x = 0 or 20 / x in (select x from i) | 1 3 4 5
          select id, case when x <> 0 then 20 / x in (select x from i) end from o | 1:true 2:null 3:true 4:null 5:true
          select id from o where x = 0 or exists (select 1 from i where i.x = 20 / o.x) | 1 3 4 5
          select id from o where exists (select 1 from i where o.x <> 0 and i.x = 20 / o.x) | 1 3 5
          select id, (select x from i where i.g = o.g and i.x < 5) from o where x in (select x from i) | 1:4 3:null 5:null
          select case when g = 3 then (select x from i where i.g = o.g) else 1 end from o where exists (select 1 from i) | 1 1 1 1 null
          """)
  void answers(String sql, String expected) throws SQLException {
    try (Database sieve = Database.sieve("")) {
      String view = "select id, g, x in (select x from i where i.g = o.g) as m from o";
      sieve
          .schema()
          .add("V", ViewTable.viewMacro(sieve.schema(), view, List.of(), List.of("V"), false));
      assertEquals(expected, sieve.rows(sql));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select (select x from i where i.g = o.g) from o where x in (select x from i)",
        "select id from o where x = (select x from i) and exists (select 1 from i)",
        "select id from o where (select x from i where i.id > o.id) in (select x from i)",
        "select id from o where exists (select 1 from i where i.x = (select x from i k where k.g = o.g))"
      })
  void refusesASecondRowOfAScalarSubQuery(String sql) throws SQLException {
    try (Database sieve = Database.sieve("")) {
      assertEquals("more than one value in agg SINGLE_VALUE", sieve.failure(sql));
    }
  }

  @Test
  void takesParametersInsideAndOutside() throws SQLException {
    String sql =
        "select id from o where x + cast(? as int) in (select x from i where i.g = o.g and i.id > ? order by id limit ?)";
    try (Database sieve = Database.sieve("")) {
      assertEquals("1 3", sieve.rows(sql, 0, 0, 2));
      assertEquals("1", sieve.rows(sql, 0, 0, 1));
      assertEquals("1", sieve.rows(sql, 4, 1, 1));
    }
  }

  /** Each outer row must get the value that was computed for its own zero, scale or NaN. */
  @Test
  void keepsApartOuterValuesThatAreEqualButNotTheSame() throws SQLException {
    List<@Nullable Object[]> rows =
        List.of(
            new Object[] {1, 0.0, new BigDecimal("1.0")},
            new Object[] {2, -0.0, new BigDecimal("1.00")},
            new Object[] {3, Double.NaN, new BigDecimal("1.0")});
    try (Database sieve = Database.sieve("")) {
      sieve
          .schema()
          .add(
              "N",
              HeapTable.of(
                  types ->
                      types
                          .builder()
                          .add("ID", SqlTypeName.INTEGER)
                          .add("F", SqlTypeName.DOUBLE)
                          .add("D", SqlTypeName.DECIMAL, 5, 2)
                          .build(),
                  rows));
      assertEquals(
          "1:13 2:13 3:7",
          sieve.rows(
              "select id, (select sum(case when i.id > n.f + 1 then 2 else 1 end) from i) from n where exists (select 1 from i)"));
      assertEquals(
          "2",
          sieve.rows(
              "select id from n where 7 in (select count(*) from i where atan2(n.f, -i.id) < 0)"));
      assertEquals(
          "1 2 3",
          sieve.rows("select id from n where 2 in (select count(*) from i where i.g = n.d)"));
    }
  }

  @Test
  void readsANonDeterministicOuterInputOnce() throws SQLException {
    String sql =
        "select count(*) from (select rand_integer(1000000) + 100 as r from i) t"
            + " where 7 in (select count(*) from i where i.id < t.r)";
    try (Database sieve = Database.sieve("")) {
      assertEquals("7", sieve.rows(sql));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          cast(3 as tinyint)           | cast(259 as bigint)
          cast(3 as tinyint)           | cast(3 as bigint)
          3                            | 3.4
          3                            | cast(3 as decimal(5, 2))
          16777217                     | cast(16777216 as real)
          cast(0.1 as real)            | cast(0.1 as double)
          cast(0.1 as decimal(3, 2))   | cast(0.1 as double)
          cast('-0.0' as double)       | 0
          cast('NaN' as double)        | cast('NaN' as double)
          cast('a' as char(3))         | cast('a' as char(5))
          cast('a' as char(3))         | cast('a' as varchar(5))
          cast('a ' as varchar(3))     | cast('a' as varchar(5))
          '03'                         | 3
          date '2020-01-02'            | timestamp '2020-01-02 00:00:00'
          date '2020-01-02'            | timestamp '2020-01-02 00:00:01'
          date '2020-01-02'            | '2020-01-02'
          interval '1' day             | interval '24' hour
          x'01'                        | cast(x'01' as varbinary(4))
          """)
  void comparesAsScalarEqualsDoes(String first, String second) throws SQLException {
    try (Database sieve = Database.sieve("")) {
      String with =
          "with a (v) as (select %s from o where id = 1), b (v) as (select %s from o where id = 1) "
              .formatted(first, second);
      String equal = sieve.rows(with + "select a.v = b.v from a, b");
      assertEquals(
          String.join(":", Collections.nCopies(4, equal)),
          sieve.rows(
              with
                  + "select a.v in (select v from b), a.v = any (select v from b),"
                  + " exists (select 1 from b where a.v in (select b.v from o)),"
                  + " 1 in (select count(*) from b where b.v = a.v) from a"));
    }
  }
}
