package dev.sieve.remote;

import static dev.sieve.embedding.Jdbc.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sieve.data.HeapTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.FilterableTable;
import org.apache.calcite.schema.ProjectableFilterableTable;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.schema.Statistics;
import org.apache.calcite.schema.impl.AbstractTable;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A filterable table is offered the keys of a join. */
class OfferedKeysTest {
  /** The numbers to 5,000. If it takes filters, it takes the one for the keys 3 and 8. */
  private static class Numbers extends AbstractTable {
    final List<String> offers = new ArrayList<>();
    private final boolean takes;

    Numbers(boolean takes) {
      this.takes = takes;
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory types) {
      return HeapTable.rowType("S VARCHAR(9), N INTEGER").apply(types);
    }

    @Override
    public Statistic getStatistic() {
      return Statistics.of(5_000, List.of());
    }

    Enumerable<@Nullable Object[]> rows(List<RexNode> filters) {
      filters.forEach(filter -> offers.add(filter.toString()));
      boolean taken =
          takes && filters.removeIf(filter -> filter.toString().equals("SEARCH($1, Sarg[3, 8])"));
      List<@Nullable Object[]> rows = new ArrayList<>();
      (taken ? IntStream.of(3, 8) : IntStream.range(0, 5_000))
          .forEach(n -> rows.add(new Object[] {"s" + n, n}));
      return Linq4j.asEnumerable(rows);
    }
  }

  private static final class Filterable extends Numbers implements FilterableTable {
    Filterable(boolean takes) {
      super(takes);
    }

    @Override
    public Enumerable<@Nullable Object[]> scan(DataContext root, List<RexNode> filters) {
      return rows(filters);
    }
  }

  private static final class Projectable extends Numbers implements ProjectableFilterableTable {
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

  @ParameterizedTest
  @CsvSource({"false, false", "false, true", "true, false", "true, true"})
  void aTableIsOfferedTheKeys(boolean projects, boolean takes) throws SQLException {
    Numbers table = projects ? new Projectable(takes) : new Filterable(takes);
    try (Federation db = new Federation("sieve.remoteKeyLimit=10", "")) {
      db.add("T", table);
      db.addKeys("TWO", "INTEGER", List.of(8, 3));
      db.addKeys("ONE_TEXT", "VARCHAR(9)", List.of("s5"));
      db.addKeys("MANY", "INTEGER", IntStream.range(0, 20).mapToObj(i -> 10 + 2 * i).toList());
      db.addKeys("NOBODY", "INTEGER", List.of());
      assertEquals("11", db.rows("select sum(n) from t join two on n = k"));
      assertEquals(
          "8", db.rows("select sum(n) from t where n in (select k from two) and s <> 's3'"));
      assertEquals("5", db.rows("select sum(n) from one_text join t on s = k"));
      assertEquals("20", db.rows("select count(*) from t join many on n = k"));
      assertEquals(
          "0", db.rows("select count(*) from t join nobody on n = k where s <> 'never asked'"));
      assertEquals("5000", db.rows("select count(*) from t left join two on n = k"));
      assertEquals(
          List.of(
              "SEARCH($1, Sarg[3, 8])",
              "<>($0, 's3')",
              "SEARCH($1, Sarg[3, 8])",
              "=($0, 's5')",
              "SEARCH($1, Sarg[[10..48]])"),
          table.offers);
      assertContains(db.plan("select sum(n) from t join two on n = k"), "offers=[join keys]");
    }
  }
}
