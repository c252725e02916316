package dev.sieve.embedding;

import static dev.sieve.embedding.Jdbc.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sieve.Sieve;
import dev.sieve.data.HeapTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.calcite.adapter.enumerable.EnumerableRules;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.schema.Statistics;
import org.apache.calcite.tools.Program;
import org.apache.calcite.tools.Programs;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A host that reads metadata from a plan learns from Sieve's nodes what it did from Calcite's. */
class MetadataTest {
  private final Host host = new Host(Map.of("A", sortedAndUnique(1000), "B", sortedAndUnique(50)));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select * from a where k in (1, 5, 9)",
        "select * from a where k not in (1, 5, 9) and v > 3",
        "select v, k in (1, 5, 9) from a",
        "select * from a join b on a.k = b.v",
        "select * from a left join b on a.k = b.v",
        "select * from a right join b on a.k = b.v",
        "select * from a full join b on a.k = b.v",
        "select a.v, b.k + 1 from a join b on a.k = b.v",
        "select * from a where k in (select v from b)",
        "select count(*) from a where k in (1, 5, 9)",
        "select * from a where k in (1, 5, 9) limit 2"
      })
  void aNodeHasTheMetadataOfItsTwin(String sql) throws Exception {
    Program hashing =
        (planner, rel, traits, materializations, lattices) -> {
          planner.removeRule(EnumerableRules.ENUMERABLE_MERGE_JOIN_RULE);
          // A twin has the same inputs on the same sides, and Sieve leaves a lone join as it is
          // written.
          planner.removeRule(CoreRules.JOIN_COMMUTE);
          return Programs.standard().run(planner, rel, traits, materializations, lattices);
        };
    RelNode stock = host.plan(sql, hashing);
    RelNode sieve = host.plan(sql, Sieve.program(hashing));
    assertContains(sieve.explain(), "Sieve");
    assertEquals(metadata(stock), metadata(sieve), stock.explain() + sieve.explain());
  }

  private static String metadata(RelNode rel) {
    RelMetadataQuery query = rel.getCluster().getMetadataQuery();
    return String.format(
        "rows %.3f, at most %s, collations %s, keys %s, first column unique %s",
        query.getRowCount(rel),
        query.getMaxRowCount(rel),
        query.collations(rel),
        query.getUniqueKeys(rel),
        query.areColumnsUnique(rel, ImmutableBitSet.of(0)));
  }

  /** Tells the planner that {@code V} is a key, and the order of the rows. */
  private static HeapTable sortedAndUnique(int size) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (long i = 0; i < size; i++) {
      rows.add(new Object[] {i, i});
    }
    return HeapTable.of(new Numbers(size)::getRowType, rows)
        .withStatistic(
            Statistics.of(size, List.of(ImmutableBitSet.of(1)), List.of(RelCollations.of(1))));
  }
}
