package dev.sieve.bench.suite;

import dev.sieve.bench.sql.Suite;
import dev.sieve.bench.sql.Workload;
import dev.sieve.data.Dataset;
import dev.sieve.data.GeneratedTable;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** IN lists. Each key column draws evenly from a pool of values, of which the list is a part. */
final class ListSuite {
  private ListSuite() {}

  static Suite of(int rows) {
    GeneratedTable p =
        GeneratedTable.seeded(
            "few INTEGER, several INTEGER, many INTEGER, wide BIGINT, word VARCHAR, price DECIMAL(12,2), v BIGINT",
            rows,
            (row, random) ->
                new Object[] {
                  Keys.narrow(random.nextInt(16)),
                  Keys.narrow(random.nextInt(128)),
                  Keys.narrow(random.nextInt(10_000)),
                  Keys.wide(random.nextInt(256)),
                  Keys.word(random.nextInt(640)),
                  Keys.cents(Keys.narrow(random.nextInt(128))),
                  random.nextLong(1000)
                });
    return Suite.of(
        "Lists",
        new Dataset("lists-" + rows, Map.of("p", p)),
        20,
        List.of(
            in("8 INTEGERs, 50% hits", "few in", 8, Keys::narrow),
            in("64 INTEGERs, 50% hits", "several in", 64, Keys::narrow),
            in("1,000 INTEGERs, 10% hits", "many in", 1000, Keys::narrow),
            in("128 BIGINTs, 50% hits", "wide in", 128, Keys::wide),
            in("NOT IN of 64 INTEGERs", "several not in", 64, Keys::narrow),
            in("64 VARCHARs, 10% hits", "word in", 64, i -> "'" + Keys.word(i) + "'"),
            in("64 DECIMALs, 50% hits", "price in", 64, i -> Keys.cents(Keys.narrow(i))),
            in(
                "64 pairs of INTEGERs, 3% hits",
                "(few, several) in",
                64,
                i -> "(" + Keys.narrow(i % 16) + ", " + Keys.narrow(i) + ")")));
  }

  private static Workload in(String name, String test, int size, IntFunction<Object> item) {
    String items =
        IntStream.range(0, size)
            .mapToObj(i -> item.apply(i).toString())
            .collect(Collectors.joining(", "));
    return new Workload(name, "select count(*), sum(v) from p where " + test + " (" + items + ")");
  }
}
