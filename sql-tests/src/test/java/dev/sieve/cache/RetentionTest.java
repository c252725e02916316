package dev.sieve.cache;

import static dev.sieve.embedding.Jdbc.rows;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sieve.data.ArrowTables;
import java.lang.ref.WeakReference;
import java.sql.SQLException;
import java.util.List;
import org.apache.calcite.schema.Table;
import org.junit.jupiter.api.Test;

/** A cached plan keeps nothing alive that the host has let go of. */
class RetentionTest {
  private static final List<String> QUERIES =
      List.of(
          "select x from t",
          "select x + 1, cast(x as varchar) || 'a' from t where x in (1, 2, 5)",
          "select a.x, count(*), listagg(cast(b.x as varchar)) from t a left join t b on a.x = b.x group by a.x",
          "select x, rank() over (order by x), sum(x) over () from t order by 2 limit 2",
          "select (select max(b.x) from t b where b.x < a.x) from t a",
          "select x from t intersect select x from t where x not in (select x + 1 from t)",
          "select * from t, unnest(array[x, 2])",
          "with recursive r(n) as (select x from t union all select n + 1 from r where n < 4) select n from r");

  @Test
  void aDroppedTableIsCollected() throws SQLException {
    for (String sql : QUERIES) {
      try (Client client = new Client("")) {
        WeakReference<Table> table = cache(client, PlanCacheTest.numbers(1, 2, 3), sql);
        client.root().removeTable("T");
        assertCollected(table, sql);
      }
    }
  }

  @Test
  void theTablesOfAClosedConnectionAreCollected() throws SQLException {
    try (Client other = new Client("")) {
      other.plans("values 7", "7");
      assertCollected(cacheAndClose(), "a closed connection");
      other.hits("values 7", "7");
    }
  }

  private static WeakReference<Table> cacheAndClose() throws SQLException {
    try (Client client = new Client("")) {
      return cache(
          client, ArrowTables.DEFAULT.inMemory(PlanCacheTest.numbers(1, 2, 3)), QUERIES.get(1));
    }
  }

  private static WeakReference<Table> cache(Client client, Table table, String sql)
      throws SQLException {
    client.with("T", table);
    rows(client.connection, sql);
    rows(client.connection, sql);
    assertTrue(client.last().planCached(), sql);
    return new WeakReference<>(table);
  }

  private static void assertCollected(WeakReference<Table> table, String holder) {
    for (int i = 0; i < 3 && table.get() != null; i++) {
      System.gc();
    }
    assertNull(table.get(), holder);
  }
}
