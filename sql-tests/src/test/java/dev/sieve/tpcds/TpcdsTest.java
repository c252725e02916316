package dev.sieve.tpcds;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.sieve.bench.Tpc;
import dev.sieve.bench.report.SuiteTable;
import dev.sieve.bench.sql.Contender;
import dev.sieve.bench.sql.Suite;
import dev.sieve.bench.sql.Timings;
import dev.sieve.bench.sql.Trial;
import dev.sieve.bench.sql.TrialOptions;
import dev.sieve.bench.sql.Workload;
import dev.sieve.data.DataCache;
import dev.sieve.data.Dataset;
import dev.sieve.data.GeneratedTable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sieve gives DuckDB's answer to each of the 99 queries, on Arrow files. */
class TpcdsTest {
  private static final double SCALE = 0.01;

  /** The table has 1.9 million rows at any scale. The first of these has every education in it. */
  private static final int DEMOGRAPHICS = 5600;

  @TempDir Path folder;

  @Test
  void agreesWithDuckDb() throws IOException, SQLException {
    Map<String, GeneratedTable> tables =
        Maps.transformEntries(Tpc.DS.dataset(SCALE).tables(), TpcdsTest::withFewDemographics);
    List<Workload> queries =
        Tpc.DS.statements(List.of()).entrySet().stream()
            .map(query -> new Workload(query.getKey(), query.getValue()))
            .toList();
    Suite suite =
        Suite.of("TPC-DS", new Dataset("small", tables), 0, queries)
            .withProperties(Tpc.DS.properties())
            .on(Contender.ARROW);
    TrialOptions checkOnly =
        new TrialOptions(Duration.ZERO, Duration.ZERO, Set.of(), Map.of(), false);

    Timings timings =
        Trial.run(suite, DataCache.in(folder, line -> {}), checkOnly, line -> {}, line -> {});

    assertEquals(
        "TPC-DS, Sieve, Arrow: 103 of 103 answers agree with DuckDB's.\n",
        SuiteTable.verdicts(timings));
  }

  private static GeneratedTable withFewDemographics(String name, GeneratedTable table) {
    if (name.equals("customer_demographics")) {
      return new GeneratedTable(table.rowType(), Iterables.limit(table.rows(), DEMOGRAPHICS));
    }
    List<String> columns = table.rowType().apply(new JavaTypeFactoryImpl()).getFieldNames();
    int[] keys =
        IntStream.range(0, columns.size())
            .filter(i -> columns.get(i).endsWith("cdemo_sk"))
            .toArray();
    return new GeneratedTable(
        table.rowType(),
        Iterables.transform(
            table.rows(),
            row -> {
              for (int key : keys) {
                if (row[key] instanceof Long value) {
                  row[key] = value % DEMOGRAPHICS + 1;
                }
              }
              return row;
            }));
  }
}
