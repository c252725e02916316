package dev.sieve.bench.sql;

import dev.sieve.data.HeapTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The list and join workloads, on data that a fixed seed generates. */
final class SeededSuites {
  static final int PROBE_ROWS = 1_000_000;

  private static final long SEED = 2025;
  private static final int FAN_OUT = 100;

  private SeededSuites() {}

  /** Each key column draws evenly from a pool of random values, of which the list is a part. */
  static Suite lists(int rows) {
    Random random = new Random(SEED);
    int[] few = random.ints(16).toArray();
    int[] some = random.ints(128).toArray();
    int[] many = random.ints(10_000).toArray();
    long[] wide = random.longs(256).toArray();
    int[] words = random.ints(640, 0, Integer.MAX_VALUE).toArray();
    HeapTable p =
        table(
            "FEW INTEGER, SEVERAL INTEGER, MANY INTEGER, WIDE BIGINT, HOLES INTEGER NULL, WORD VARCHAR, V BIGINT",
            rows,
            row ->
                new @Nullable Object[] {
                  few[random.nextInt(few.length)],
                  some[random.nextInt(some.length)],
                  many[random.nextInt(many.length)],
                  wide[random.nextInt(wide.length)],
                  random.nextInt(5) == 0 ? null : some[random.nextInt(some.length)],
                  word(words[random.nextInt(words.length)]),
                  random.nextLong(1000)
                });
    return new Suite(
        "Lists",
        Map.of("P", p),
        List.of(
            Workload.where("8 INTEGERs, 50% hits", "few in " + list(8, i -> few[i])),
            Workload.where("64 INTEGERs, 50% hits", "several in " + list(64, i -> some[i])),
            Workload.where("1,000 INTEGERs, 10% hits", "many in " + list(1000, i -> many[i])),
            Workload.where("128 BIGINTs, 50% hits", "wide in " + list(128, i -> wide[i])),
            Workload.where("NOT IN of 64, 20% NULL keys", "holes not in " + list(64, i -> some[i])),
            Workload.where(
                "64 VARCHARs, 10% hits", "word in " + list(64, i -> "'" + word(words[i]) + "'"))));
  }

  /** The build table {@code b} has a tenth as many rows as {@code p}. */
  static Suite joins(int rows) {
    Random random = new Random(SEED);
    int built = rows / 10;
    long[] wide = random.longs(2L * built).toArray();
    int[] words = random.ints(2L * built, 0, Integer.MAX_VALUE).toArray();
    HeapTable b =
        table(
            "DENSE INTEGER, WIDE BIGINT, FAN INTEGER, WORD VARCHAR",
            built,
            row -> new Object[] {row, wide[row], row % (built / FAN_OUT), word(words[row])});
    HeapTable p =
        table(
            "DENSE INTEGER, WIDE BIGINT, FAN INTEGER, WORD VARCHAR, HOLES INTEGER NULL, RARE INTEGER, V BIGINT",
            rows,
            row ->
                new @Nullable Object[] {
                  random.nextInt(10 * built),
                  wide[random.nextInt(wide.length)],
                  random.nextInt(2 * built / FAN_OUT),
                  word(words[random.nextInt(words.length)]),
                  random.nextInt(5) == 0 ? null : random.nextInt(2 * built),
                  random.nextInt(100 * built),
                  random.nextLong(1000)
                });
    return new Suite(
        "Joins",
        Map.of("P", p, "B", b),
        List.of(
            Workload.where("Semi, dense integers, 10% hits", "dense in (select dense from b)"),
            Workload.where("Semi, random BIGINTs, 50% hits", "wide in (select wide from b)"),
            Workload.where("Semi, fan-out 100, 50% hits", "fan in (select fan from b)"),
            Workload.where("Semi, VARCHARs, 50% hits", "word in (select word from b)"),
            Workload.where(
                "NOT EXISTS, 10% hits", "not exists (select 1 from b where b.dense = p.dense)"),
            Workload.where("NOT IN, 20% NULL keys", "holes not in (select dense from b)"),
            Workload.where("IN under OR", "dense in (select dense from b) or v < 100"),
            new Workload(
                "Inner join that keeps 1%",
                "select count(*), sum(v) from p, b where p.rare = b.dense")));
  }

  private static String word(int number) {
    return "item-" + Integer.toString(number, Character.MAX_RADIX);
  }

  private static String list(int size, IntFunction<Object> item) {
    return IntStream.range(0, size)
        .mapToObj(i -> item.apply(i).toString())
        .collect(Collectors.joining(", ", "(", ")"));
  }

  private static HeapTable table(String columns, int size, IntFunction<@Nullable Object[]> row) {
    List<@Nullable Object[]> rows = new ArrayList<>(size);
    for (int i = 0; i < size; i++) {
      rows.add(row.apply(i));
    }
    return HeapTable.of(columns, rows);
  }
}
