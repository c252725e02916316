package dev.sieve.differential;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** The query of a seed, and the tables that it runs on. */
record Trial(long seed, List<SmallTable> tables, Storage storage, Query query) {
  private static final int QUERIES_PER_DATABASE = 10;
  private static final List<Storage> STORAGES = List.of(Storage.values());

  static Trial of(long seed) {
    long database = seed / QUERIES_PER_DATABASE;
    List<SmallTable> tables = SmallTable.generate(new Dice(~database));
    Storage storage = STORAGES.get((int) (database % STORAGES.size()));
    return new Trial(seed, tables, storage, new Queries(new Dice(seed), tables).statement());
  }

  /**
   * Returns what went wrong, if anything.
   *
   * @param run gives the query's rows, with {@code |} between columns
   */
  @Nullable String check(Callable<List<String>> run) {
    String expected = sorted(query.rows(Row.EMPTY));
    String actual;
    try {
      actual = sorted(run.call().stream().map(Trial::numbers).toList());
    } catch (Exception | AssertionError e) {
      actual = Throwables.getStackTraceAsString(Throwables.getRootCause(e));
    }
    return actual.equals(expected)
        ? null
        : "seed %d on %s: %s%n  tables %s%n  expected %s%n  actual %s"
            .formatted(seed, storage, query.sql(), tables, expected, actual);
  }

  private static List<@Nullable Integer> numbers(String row) {
    List<@Nullable Integer> numbers = new ArrayList<>();
    for (String value : Splitter.on('|').split(row)) {
      numbers.add(
          switch (value) {
            case "null" -> null;
            case "true", "false" -> Logic.of(value.equals("true"));
            default -> Integer.valueOf(new BigDecimal(value).intValueExact());
          });
    }
    return numbers;
  }

  private static String sorted(List<List<@Nullable Integer>> rows) {
    return rows.stream().map(Object::toString).sorted().toList().toString();
  }
}
