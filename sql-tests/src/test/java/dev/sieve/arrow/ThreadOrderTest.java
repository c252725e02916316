package dev.sieve.arrow;

import static dev.sieve.arrow.TestDatabase.SIEVE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.sieve.data.ArrowTables;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Statements without an ORDER BY that decides, whose rows come in one order on any threads. */
class ThreadOrderTest {
  private static final ArrowTables FILES = ArrowTables.DEFAULT.withBatchRows(3000);
  private static final Map<String, ArrowTable> TABLES =
      Map.of(
          "p",
          FILES.inMemory(SampleTables.facts(40_000)),
          "b",
          FILES.inMemory(SampleTables.facts(3000)));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select id, s || 'x' from p where mod(id, 7) = 0",
        "select p.id, b.id from p join b on p.k = b.k where mod(b.id, 50) = 0",
        "select p.id, q.s from p join p q on p.big = q.big and p.id = q.id where mod(p.id, 9) = 0",
        "select p.id, b.id from p full join b on p.id = 20 * b.id where mod(coalesce(p.id, 0), 10) = 0",
        "select id from b where exists (select 1 from p where p.k = b.k and p.id > 13 * b.id)",
        "select mod(id * 7919, 5003), count(*), sum(x / 3), min(s) from p group by mod(id * 7919, 5003)",
        "select s, k, count(distinct big), avg(x) from p where k < 50 group by rollup(s, k)",
        "select distinct s, mod(id, 3) from p",
        "select mod(id * 7919, 15013) || ' is a longer key', count(*), max(id) from p group by mod(id * 7919, 15013) || ' is a longer key'",
        "select n, m, count(*) from (select cast(case mod(id, 5) when 0 then 'NaN' when 1 then '-0.0' when 2 then '0' when 3 then '1.5' end as double) n, mod(id * 7919, 4001) m from p) group by n, m",
        "select b.s, b.big, mod(p.id, 7), count(*), sum(p.id) from p join b on mod(p.id * 7919, 3001) = b.id group by b.s, b.big, mod(p.id, 7)",
        "select s, count(distinct mod(id * 7919, 9001)) from p group by s",
        "select k, any_value(id), arg_min(id, s), listagg(s) from p where k < 30 group by k",
        "select k from p except select k + 500 from b",
        "select s from p intersect all select s from b",
        "select id from p order by s limit 100",
        "select id from p where k < 100 order by mod(id, 3)",
        "select id, row_number() over (partition by s order by k) from p where k < 200",
        "select s, count(*) from p group by s limit 5"
      })
  void rowsComeAsOnOneThread(String sql) throws Exception {
    List<String> expected = rows("1", sql);
    assertFalse(expected.isEmpty());
    assertEquals(expected, rows("auto", sql));
    assertEquals(expected, rows("5", sql));
  }

  private static List<String> rows(String threads, String sql) throws Exception {
    try (TestDatabase db =
        TestDatabase.of(SIEVE + "sieve.batchSize=256;sieve.threads=" + threads + ";", TABLES)) {
      return db.rows(sql);
    }
  }
}
