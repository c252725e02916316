package dev.sieve.bench.suite;

import dev.sieve.bench.sql.Contender;
import dev.sieve.bench.sql.Measure;
import dev.sieve.bench.sql.Suite;
import dev.sieve.bench.sql.Workload;
import dev.sieve.data.Dataset;
import dev.sieve.data.GeneratedTable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Semi, anti and mark joins. The build table {@code b} has a tenth of the rows of {@code p}. */
final class MatchSuite {
  private static final int FAN_OUT = 100;

  private MatchSuite() {}

  static Suite of(int rows) {
    return Suite.of(
        "Semi, anti and mark joins",
        data(rows),
        25,
        List.of(
            where("Semi, dense integers, 10% hits", "dense in (select dense from b)"),
            where("Semi, random BIGINTs, 50% hits", "wide in (select wide from b)"),
            where("Semi, fan-out 100, 50% hits", "fan in (select fan from b)"),
            where("Semi, VARCHARs, 50% hits", "word in (select word from b)"),
            where("NOT EXISTS, 10% hits", "not exists (select 1 from b where b.dense = p.dense)"),
            where("NOT IN, 20% NULL keys", "holes not in (select dense from b)"),
            where("IN under OR", "dense in (select dense from b) or v < 100"),
            new Workload(
                "Inner join that keeps 1%",
                "select count(*), sum(v) from p, b where p.rare = b.dense")));
  }

  /** What Sieve costs where it has nothing to gain. */
  static Suite overhead() {
    return Suite.of(
            "Small statements",
            data(10),
            15,
            List.of(
                new Workload("A filter", "select v from p where v > 5 and dense < 7"),
                new Workload("A list", "select v from p where dense in (0, 5, 9, 12)"),
                new Workload("A sub-query", "select v from p where fan in (select fan from b)"),
                new Workload("A join", "select v, b.word from p join b on p.fan = b.fan"),
                new Workload(
                    "A grouping and a sort",
                    "select fan, sum(v) from p group by fan order by 2 desc"),
                new Workload("A union", "select dense from p union select dense from b")))
        .on(
            Contender.STOCK,
            Contender.DUCKDB,
            Contender.ROWS,
            Contender.ARROW,
            Contender.ARROW_CACHED)
        .measuring(Measure.WHOLE, "");
  }

  private static Dataset data(int rows) {
    int built = rows / 10;
    int fans = Math.max(1, built / FAN_OUT);
    GeneratedTable b =
        GeneratedTable.seeded(
            "dense INTEGER, wide BIGINT, fan INTEGER, word VARCHAR",
            built,
            (row, random) -> new Object[] {row, Keys.wide(row), row % fans, Keys.word(row)});
    GeneratedTable p =
        GeneratedTable.seeded(
            "dense INTEGER, wide BIGINT, fan INTEGER, word VARCHAR, holes INTEGER NULL, rare INTEGER, v BIGINT",
            rows,
            (row, random) ->
                new @Nullable Object[] {
                  random.nextInt(10 * built),
                  Keys.wide(random.nextInt(2 * built)),
                  random.nextInt(2 * fans),
                  Keys.word(random.nextInt(2 * built)),
                  random.nextInt(5) == 0 ? null : random.nextInt(2 * built),
                  random.nextInt(100 * built),
                  random.nextLong(1000)
                });
    return new Dataset("match-" + rows, Map.of("p", p, "b", b));
  }

  private static Workload where(String name, String predicate) {
    return new Workload(name, "select count(*), sum(v) from p where " + predicate);
  }
}
