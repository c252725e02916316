package dev.sieve.bench.suite;

import com.google.common.math.IntMath;
import dev.sieve.bench.sql.Contender;
import dev.sieve.bench.sql.Measure;
import dev.sieve.bench.sql.Suite;
import dev.sieve.bench.sql.Workload;
import dev.sieve.data.Dataset;
import dev.sieve.data.GeneratedTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * Large builds of random keys. {@code b1}, {@code b2} and {@code b3} have a tenth of, once and ten
 * times the base number of rows. Each has a probe table of twice its rows, of which half match.
 */
final class SizeSuites {
  private SizeSuites() {}

  static Suite growth(int rows) {
    List<Workload> workloads = new ArrayList<>();
    for (int step = 1; step <= 3; step++) {
      int keys = size(step, rows);
      workloads.add(
          new Workload(
              count(keys) + " build keys", join(step), step == 1 ? null : workloads.get(0), keys));
    }
    return Suite.of("Growth", data(rows), 25, workloads)
        .on(Contender.DUCKDB, Contender.ARROW)
        .comparing()
        .measuring(Measure.RUN, "Time for each row, against the first");
  }

  /** The probe has no more rows than the build, which is then most of the work. */
  static Suite threads(int rows) {
    return Suite.of(
            "A second thread on a build",
            data(rows),
            20,
            List.of(selfJoin(2, rows), selfJoin(3, rows)))
        .on(Contender.DUCKDB, Contender.DUCKDB2, Contender.ARROW, Contender.ARROW2)
        .comparing(
            new Suite.Gain("DuckDB's gain", Contender.DUCKDB2, Contender.DUCKDB),
            new Suite.Gain("Sieve's gain", Contender.ARROW2, Contender.ARROW));
  }

  static Suite spilling(int rows) {
    return Suite.of(
            "Spilling",
            data(rows),
            25,
            List.of(
                new Workload(count(rows) + " BIGINT keys", join(2)),
                new Workload(
                    count(rows) + " string keys",
                    "select count(*), sum(p.v + b.v) from words_p p join words_b b on p.k = b.k"),
                new Workload(count(size(3, rows)) + " BIGINT keys", join(3))))
        .on(Contender.ARROW, Contender.ARROW_SPILLED)
        .comparing(new Suite.Gain("Speed when spilling", Contender.ARROW_SPILLED, Contender.ARROW));
  }

  private static Workload selfJoin(int step, int rows) {
    return new Workload(
        count(size(step, rows)) + " keys on each side",
        "select count(*), sum(x.v + y.v) from b%d x join b%d y on x.k = y.k".formatted(step, step));
  }

  private static String join(int step) {
    return "select count(*), sum(p.v + b.v) from p%d p join b%d b on p.k = b.k"
        .formatted(step, step);
  }

  private static int size(int step, int rows) {
    return rows / 10 * IntMath.pow(10, step - 1);
  }

  private static String count(int rows) {
    return String.format(Locale.ROOT, "%,d", rows);
  }

  private static Dataset data(int rows) {
    Map<String, GeneratedTable> tables = new LinkedHashMap<>();
    for (int step = 1; step <= 3; step++) {
      tables.put("b" + step, build("BIGINT", size(step, rows), Keys::wide));
      tables.put("p" + step, probe("BIGINT", 2 * size(step, rows), Keys::wide));
    }
    tables.put("words_b", build("VARCHAR", rows, Keys::word));
    tables.put("words_p", probe("VARCHAR", 2 * rows, Keys::word));
    return new Dataset("sizes-" + rows, tables);
  }

  private static GeneratedTable build(String type, int size, IntFunction<Object> key) {
    return GeneratedTable.seeded(
        "k " + type + ", v BIGINT",
        size,
        (row, random) -> new Object[] {key.apply(row), random.nextLong(1000)});
  }

  private static GeneratedTable probe(String type, int size, IntFunction<Object> key) {
    return GeneratedTable.seeded(
        "k " + type + ", v BIGINT",
        size,
        (row, random) -> new Object[] {key.apply(random.nextInt(size)), random.nextLong(1000)});
  }
}
