package dev.sieve.subquery;

import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.Iterables;
import dev.sieve.data.HeapTable;
import dev.sieve.jdbc.SieveConnection;
import dev.sieve.profile.JoinFigures;
import dev.sieve.profile.NodeFigures;
import dev.sieve.profile.NodeProfile;
import dev.sieve.profile.QueryProfile;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Counts the rows that pass through the operators of equality-correlated sub-queries, at two sizes
 * of the tables. {@code K} has a few rows for each value, and {@code G} has only eight values, so a
 * plan that pairs rows on it grows with the square.
 */
class GrowthTest {
  private static final int SMALL = 200;
  private static final int FACTOR = 8;

  /** Linear growth is 8 times and quadratic 64. The rest allows for chance and for other plans. */
  private static final int MAX_GROWTH = 2 * FACTOR;

  /** Queries of one column {@code V}. {@code #} is the correlation key. */
  private static final List<String> INNER =
      List.of(
          "select b.v from b where b.# = a.#",
          "select b.v from b where b.# is not distinct from a.#",
          "select b.v from b where b.# + 1 = a.# - 1",
          "select b.v from b where cast(b.# as double) = a.#",
          "select b.v from b where b.# = a.# and 9 / (b.id + 1) >= 0",
          "select 9 / (b.id + 1) as v from b where b.# = a.#",
          "select distinct b.v from b where b.# = a.#",
          "select max(b.v) as v from b where b.# = a.#",
          "select cardinality(collect(b.v)) as v from b where b.# = a.#",
          "select count(*) as v from b where b.# = a.# group by b.v",
          "select count(*) as v from b where b.# = a.# group by rollup (b.v)",
          "select b.v from b where b.# = a.# order by b.id limit 2",
          "select rank() over (order by b.v) as v from b where b.# = a.# and b.v < 50",
          "select b.v from b where b.# = a.# union all select c.v from c where c.# = a.#",
          "select b.v from b where b.# = a.# intersect select c.v from c where c.# = a.#",
          "select b.v from b where b.# = a.# except select c.v from c where c.# = a.#",
          "select b.v from b join c on b.id = c.k where b.# = a.#",
          "select b.v from b, c where b.k = a.k and c.k = a.k",
          "select b.v from b, c where b.k = a.k and c.id = a.id and b.v < c.v",
          "select b.v from b join c on b.g = c.g where b.k = a.k and c.k = a.k",
          "select b.v from b left join c on b.id = c.k and c.# = a.# where b.# = a.#",
          "select x.v from (select * from b where b.# = a.#) x full join (select * from c where c.# = a.#) y on x.id = y.id",
          "select b.v from b where b.# = a.# and exists (select 1 from c where c.# = a.# and c.v = b.v)",
          "select b.v from b where b.# = a.# and b.v not in (select c.v from c where c.# = b.#)",
          "select (select max(c.v) from c where c.# = a.#) as v from b where b.# = a.#");

  private static final List<String> OUTER =
      List.of(
          "select a.id from % a where exists (?)",
          "select a.id from % a where not exists (?)",
          "select a.id from % a where a.v in (?)",
          "select a.id from % a where a.v not in (?)",
          "select a.id from % a where a.v > all (?)",
          "select a.id, a.v in (?) or a.id = 0 from % a",
          "select a.id, (select sum(v) from (?) t) from % a",
          "select a.id, t.n from % a, lateral (select count(*) as n from (?) u) t",
          "select a.id from % a left join c z on a.id = z.id and exists (?)");

  private static final List<String> SOURCES =
      List.of(
          "a",
          "(select *, row_number() over (order by id) as n from a)",
          "(select * from a where rand() < 2)",
          "(select * from a order by id limit 1000000)");

  private static final List<String> SET_ONLY =
      List.of(
          "select a.id from a where exists (select 1 from b, c where b.g = a.g and c.g = a.g)",
          "select a.id from a where a.v in (select b.v from b join c on b.g = c.g where b.g = a.g and c.g = a.g)",
          "select a.id from a where exists (select 1 from b where b.g = a.g or b.k = a.k)",
          "select a.id from a where (a.k, a.v) < all (select k, v from b)");

  static List<String> shapes() {
    Random random = new Random(1);
    List<String> shapes = new ArrayList<>(SET_ONLY);
    for (int i = 0; i < Integer.getInteger("growth.queries", 2 * INNER.size()); i++) {
      String inner =
          INNER.get(i % INNER.size()).replace("#", i / INNER.size() % 2 == 0 ? "g" : "k");
      shapes.add(pick(random, OUTER).replace("%", pick(random, SOURCES)).replace("?", inner));
    }
    return shapes;
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("shapes")
  void growsWithItsInput(String sql) throws SQLException {
    QueryProfile small = run(sql, SMALL);
    QueryProfile large = run(sql, FACTOR * SMALL);
    assertTrue(
        large.nodes().stream().noneMatch(node -> node.type().matches(".*(Correlate|NestedLoop).*")),
        large::toString);
    assertTrue(
        work(large, FACTOR * SMALL) <= MAX_GROWTH * work(small, SMALL), () -> small + "\n" + large);
  }

  @Test
  void seesAShapeThatGrowsFaster() throws SQLException {
    String sql = "select count(*) from a join b on a.g = b.g and a.id + b.id > 0";
    assertTrue(
        work(run(sql, FACTOR * SMALL), FACTOR * SMALL) > MAX_GROWTH * work(run(sql, SMALL), SMALL));
  }

  /** A join without a key compares all pairs, whatever it lets through. */
  private static long work(QueryProfile profile, int size) {
    long rows = size;
    for (NodeProfile node : profile.nodes()) {
      NodeFigures figures = node.figures();
      if (figures != null) {
        JoinFigures join = figures.join();
        boolean keyless = "".equals(node.attributes().get("keys"));
        rows +=
            figures.rowsIn()
                + figures.rowsOut()
                + (join != null && keyless ? join.buildRows() * join.probeRows() : 0);
      }
    }
    return rows;
  }

  private static QueryProfile run(String sql, int size) throws SQLException {
    // Join filters prune by chance, and more at one size than at the other.
    try (Database database = Database.sieve("sieve.prefilter=false")) {
      Random random = new Random(size);
      for (String name : List.of("A", "B", "C")) {
        List<@Nullable Object[]> rows = new ArrayList<>();
        for (int id = 0; id < size; id++) {
          rows.add(
              new @Nullable Object[] {
                id,
                random.nextInt(size / 2),
                random.nextInt(8),
                id % 50 == 0 ? null : random.nextInt(size)
              });
        }
        database
            .schema()
            .add(name, HeapTable.of("ID INTEGER, K INTEGER, G INTEGER, V INTEGER NULL", rows));
      }
      List<QueryProfile> profiles = new ArrayList<>();
      database.connection().unwrap(SieveConnection.class).addListener(profiles::add);
      database.rows(sql);
      return Iterables.getOnlyElement(profiles);
    }
  }

  private static String pick(Random random, List<String> options) {
    return options.get(random.nextInt(options.size()));
  }
}
