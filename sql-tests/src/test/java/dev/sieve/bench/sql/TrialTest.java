package dev.sieve.bench.sql;

import static dev.sieve.embedding.Jdbc.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sieve.bench.report.SuiteTable;
import dev.sieve.bench.report.Summary;
import dev.sieve.data.DataCache;
import dev.sieve.data.Dataset;
import dev.sieve.data.GeneratedTable;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A benchmark's figures count only for right answers. */
class TrialTest {
  private static final Dataset DATA =
      new Dataset(
          "numbers",
          Map.of(
              "t",
              GeneratedTable.seeded(
                  "k INTEGER, d DECIMAL(12,2) NULL",
                  3000,
                  (row, random) ->
                      new Object[] {row, row % 7 == 0 ? null : BigDecimal.valueOf(row * 37L, 2)})));

  private static final Workload SUM =
      new Workload("sum", "select sum(d), avg(d), avg(k), max(d) / 7, max(k) / 7 from t");

  @TempDir Path folder;

  @Test
  void anAnswerThatDuckDbDoesNotGiveHasNoTime() throws Exception {
    // DuckDB rounds where Calcite cuts.
    Workload cast = new Workload("cast", "select sum(cast(d as integer)) from t");
    Timings timings =
        run(
            Suite.of("Casts", DATA, 0, List.of(SUM, cast))
                .on(Contender.DUCKDB, Contender.ROWS, Contender.ARROW));
    assertFalse(timings.passed());
    assertTrue(timings.millis(SUM, Contender.ROWS, Measure.RUN) > 0);
    assertTrue(timings.of(SUM, Contender.ARROW).isOneSample(Measure.RUN));
    assertEquals(Double.NaN, timings.millis(cast, Contender.ROWS, Measure.RUN));
    assertContains(
        SuiteTable.of(timings), "| wrong | wrong | – | – |", "Sieve, rows has an extra", "†");
  }

  @Test
  void stockIsStoppedAndLeftOut() throws Exception {
    Workload loop = new Workload("loop", "select count(*) from t a, t b where a.k + b.k = 77");
    Timings timings =
        run(Suite.of("Loops", DATA, 0, List.of(loop)).on(Contender.STOCK, Contender.ROWS));
    assertTrue(timings.passed());
    assertEquals("timeout", timings.of(loop, Contender.STOCK).failure().word());
    assertContains(Summary.of(List.of(timings)), "1 are left out");
  }

  @Test
  void theCacheGeneratesOnce() throws Exception {
    List<String> generated = new ArrayList<>();
    DataCache.in(folder, generated::add).duckDbFile(DATA);
    DataCache.in(folder, generated::add).duckDbFile(DATA);
    assertEquals(2, generated.size(), generated.toString());
  }

  private Timings run(Suite suite) throws IOException, SQLException {
    TrialOptions options =
        new TrialOptions(Duration.ZERO, Duration.ofMillis(1), Set.of(Measure.RUN), Map.of(), false);
    return Trial.run(suite, DataCache.in(folder, line -> {}), options, line -> {}, line -> {});
  }
}
