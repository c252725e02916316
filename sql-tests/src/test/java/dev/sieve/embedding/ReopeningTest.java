package dev.sieve.embedding;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sieve.data.HeapTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Operators that run for each outer row, or for each round of a recursion. */
class ReopeningTest {
  private static final int NODES = 3000;

  /** Each node of a chain has the one before it for its parent. */
  private static final Map<String, HeapTable> TABLES =
      Map.of(
          "T",
          HeapTable.of(
              "ID INTEGER, X INTEGER NULL, S VARCHAR NULL",
              IntStream.range(0, 40)
                  .<@Nullable Object[]>mapToObj(
                      i ->
                          new Object[] {
                            i, i % 3 == 0 ? null : i % 7, i % 5 == 0 ? null : "s" + i % 4
                          })
                  .toList()),
          "CHAIN",
          HeapTable.of(
              "ID INTEGER, PARENT INTEGER",
              IntStream.range(0, NODES)
                  .<@Nullable Object[]>mapToObj(i -> new Object[] {i, i - 1})
                  .toList()));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "select max(y) from unnest(array[t.id, t.x, 5]) u(y)                                  | false",
        "select avg(y) from unnest(array[t.id, t.x, 5]) u(y) where y > 30                     | false",
        "select count(distinct y) from unnest(array[t.s, 's1', t.s]) u(y)                     | false",
        "select y from unnest(array[t.id, t.x, 5]) u(y) order by y desc nulls last limit 1    | false",
        "select max(n) from (select count(*) n from unnest(array[t.id, t.x, 5]) u(y) group by y) | false",
        "select count(distinct y) from unnest(array[cast(t.id as double), 5e0]) u(y)          | true",
        "select sum(c.id) from unnest(array[t.id, t.x, 5]) u(y) join chain c on c.parent = y  | false",
        "select count(c.id) from unnest(array[t.id, -5]) u(y) left join chain c on c.id = y   | false",
        "select count(*) from unnest(array[t.id, t.x, -5]) u(y) join chain c on c.id = y and c.id < t.id | false"
      })
  void aSubQueryOverTheOuterRowsArrayGivesStocksAnswer(String query, boolean onBatches)
      throws SQLException {
    String sql = "select id, (" + query + ") from t order by id";
    try (Connection stock = Jdbc.stock(TABLES);
        Connection sieve = Jdbc.sieve("", TABLES)) {
      assertEquals(Jdbc.rows(stock, sql), Jdbc.rows(sieve, sql));
      String plan = Jdbc.value(sieve, "explain plan for " + sql);
      assertEquals(onBatches, plan.contains("SieveAggregate"), plan);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "union all select c.id from r join chain c on c.parent = r.n",
        "union all select c.id from chain c join r on c.parent = r.n",
        "union all select c.id from r left join chain c on c.parent = r.n where c.id is not null",
        "union all select n + 1 from r where n < (select max(id) from chain)",
        "union all select n + 1 from r where n + 1 in (select id from chain)",
        "union all select n + 1 from r where not exists (select 1 from chain where id = n and id = 2999)",
        "union select c.id from r join chain c on c.parent = r.n or c.id = r.n - 1",
        "union select c.id from (select max(n) n from r) m join chain c on c.parent = m.n"
      })
  void aLongRecursionReachesEachNodeOnce(String step) throws SQLException {
    String sql = "with recursive r(n) as (values (0) " + step + ") select count(*), sum(n) from r";
    List<String> limits = step.startsWith("union all") ? List.of("auto", "16k") : List.of("auto");
    for (String limit : limits) {
      try (Connection sieve = Jdbc.sieve("sieve.memoryLimit=" + limit, TABLES)) {
        assertEquals(List.of(NODES + "|" + NODES * (NODES - 1) / 2), Jdbc.rows(sieve, sql));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "with recursive r(n) as (values (0) union all select c.id from r join chain c on c.parent = r.n) select * from r",
        "select id, (select sum(c.id) from unnest(array[t.id, 5]) u(y) join chain c on c.parent = y) from t"
      })
  void aTableThatStaysTheSameIsReadAFewTimes(String sql) throws SQLException {
    try (Connection sieve = Jdbc.sieve("", TABLES)) {
      long rows = Jdbc.figures(Jdbc.profile(sieve, sql), "SieveHashJoin").rowsIn();
      assertTrue(rows < 8 * NODES, rows + " rows");
    }
  }
}
