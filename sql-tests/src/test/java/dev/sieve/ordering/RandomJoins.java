package dev.sieve.ordering;

import com.google.common.collect.HashMultiset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Makes random trees of joins, each with the rows that nested loops give in the order as written.
 */
final class RandomJoins {
  /** Stands for NULL in a row. No table has it as a value. */
  static final int NULL = -1;

  /** The tables are {@code T0}, {@code T1} and so on, with the columns {@code K} and {@code V}. */
  private final List<List<List<Integer>>> tables;

  private final Random random;
  private int names;

  /** An item of a FROM clause. Its columns have names that no other has. */
  record From(String sql, List<String> columns, List<List<Integer>> rows) {}

  private record Term(String sql, Predicate<List<Integer>> isTrue) {}

  RandomJoins(List<List<List<Integer>>> tables, Random random) {
    this.tables = tables;
    this.random = random;
  }

  /** A tree of so many tables. */
  From tree(int size) {
    From from;
    if (size == 1) {
      from = table();
    } else {
      int right = random.nextInt(3) == 0 ? 1 + random.nextInt(size - 1) : 1;
      from = combine(tree(size - right), tree(right));
    }
    return switch (random.nextInt(14)) {
      case 0, 1, 2 -> filter(from);
      case 3 -> group(from);
      case 4 -> compute(from);
      default -> from;
    };
  }

  private From table() {
    int table = random.nextInt(tables.size());
    List<String> columns = List.of(name(), name());
    return new From(
        "T%d AS %s(%s)".formatted(table, name(), String.join(", ", columns)),
        columns,
        tables.get(table));
  }

  private From combine(From left, From right) {
    return switch (random.nextInt(16)) {
      case 0, 1, 2 -> join(left, right, "LEFT", true, false);
      case 3 -> join(left, right, "RIGHT", false, true);
      case 4 -> join(left, right, "FULL", true, true);
      case 5, 6 -> exists(left, right, true);
      case 7 -> exists(left, right, false);
      case 8 -> mark(left, right);
      case 9 -> union(left, right);
      default -> join(left, right, "INNER", false, false);
    };
  }

  private From join(From left, From right, String type, boolean keepLeft, boolean keepRight) {
    Term on = joinCondition(left, right);
    List<List<Integer>> rows = new ArrayList<>();
    for (List<Integer> a : left.rows()) {
      List<List<Integer>> matches = matches(a, right, on);
      rows.addAll(matches.isEmpty() && keepLeft ? List.of(concat(a, nulls(right))) : matches);
    }
    for (List<Integer> b : right.rows()) {
      if (keepRight && left.rows().stream().noneMatch(a -> on.isTrue().test(concat(a, b)))) {
        rows.add(concat(nulls(left), b));
      }
    }
    String sql = "%s %s JOIN %s ON %s".formatted(left.sql(), type, right.sql(), on.sql());
    return derived("SELECT * FROM " + sql, concat(left.columns(), right.columns()), rows);
  }

  private From exists(From left, From right, boolean wanted) {
    Term on = joinCondition(left, right);
    return derived(
        "SELECT * FROM %s WHERE %s EXISTS (SELECT 1 FROM %s WHERE %s)"
            .formatted(left.sql(), wanted ? "" : "NOT", right.sql(), on.sql()),
        left.columns(),
        left.rows().stream().filter(a -> matches(a, right, on).isEmpty() != wanted).toList());
  }

  private From mark(From left, From right) {
    int a = column(left);
    int b = column(right);
    List<Integer> items = right.rows().stream().map(row -> row.get(b)).toList();
    String in =
        "(%s IN (SELECT %s FROM %s))"
            .formatted(left.columns().get(a), right.columns().get(b), right.sql());
    return append(
        left,
        "CASE %s WHEN TRUE THEN 1 WHEN FALSE THEN 0 END".formatted(in),
        row -> {
          int key = row.get(a);
          boolean unknown = !items.isEmpty() && (key == NULL || items.contains(NULL));
          return key != NULL && items.contains(key) ? 1 : unknown ? NULL : 0;
        });
  }

  private From union(From left, From right) {
    List<List<Integer>> rows = new ArrayList<>();
    List<String> branches = new ArrayList<>();
    List<String> columns = List.of(name(), name());
    for (From branch : List.of(left, right)) {
      int column = column(branch);
      branch.rows().forEach(row -> rows.add(List.of(row.get(column), branches.size())));
      branches.add(
          "SELECT %s AS %s, %d AS %s FROM %s"
              .formatted(
                  branch.columns().get(column),
                  columns.get(0),
                  branches.size(),
                  columns.get(1),
                  branch.sql()));
    }
    return derived(String.join(" UNION ALL ", branches), columns, rows);
  }

  private From filter(From from) {
    Term where = term(from.columns(), column(from), column(from), true);
    return derived(
        "SELECT * FROM %s WHERE %s".formatted(from.sql(), where.sql()),
        from.columns(),
        from.rows().stream().filter(where.isTrue()).toList());
  }

  private From group(From from) {
    int key = column(from);
    boolean rollUp = random.nextBoolean() && !from.rows().isEmpty();
    List<List<Integer>> rows = new ArrayList<>();
    HashMultiset.create(from.rows().stream().map(row -> row.get(key)).toList())
        .forEachEntry((value, count) -> rows.add(List.of(value, count)));
    if (rollUp) {
      rows.add(List.of(NULL, from.rows().size()));
    }
    List<String> columns = List.of(from.columns().get(key), name());
    return derived(
        "SELECT %1$s, COUNT(*) AS %2$s FROM %3$s GROUP BY %4$s(%1$s)"
            .formatted(columns.get(0), columns.get(1), from.sql(), rollUp ? "ROLLUP " : ""),
        columns,
        rows);
  }

  private From compute(From from) {
    int column = column(from);
    return append(
        from,
        "COALESCE(%s, 1)".formatted(from.columns().get(column)),
        row -> row.get(column) == NULL ? 1 : row.get(column));
  }

  private From append(From from, String expression, Function<List<Integer>, Integer> value) {
    String name = name();
    return derived(
        "SELECT *, %s AS %s FROM %s".formatted(expression, name, from.sql()),
        concat(from.columns(), List.of(name)),
        from.rows().stream().map(row -> concat(row, List.of(value.apply(row)))).toList());
  }

  private Term joinCondition(From left, From right) {
    List<String> columns = concat(left.columns(), right.columns());
    Term first =
        term(columns, column(left), left.columns().size() + column(right), random.nextInt(3) == 0);
    if (random.nextInt(3) > 0) {
      return first;
    }
    Term second =
        term(columns, random.nextInt(columns.size()), random.nextInt(columns.size()), true);
    return new Term(first.sql() + " AND " + second.sql(), first.isTrue().and(second.isTrue()));
  }

  /** A condition on two columns: an equality, or if {@code anyKind} one of many kinds. */
  private Term term(List<String> columns, int a, int b, boolean anyKind) {
    int c = random.nextInt(3);
    record Kind(String sql, BiPredicate<Integer, Integer> test) {}
    List<Kind> kinds =
        List.of(
            new Kind("$a = $b", (x, y) -> x != NULL && x.equals(y)),
            new Kind("$a IS NOT DISTINCT FROM $b", Integer::equals),
            new Kind("$a <= $b", (x, y) -> x != NULL && x <= y),
            new Kind("$a + 1 = $b", (x, y) -> x != NULL && x + 1 == y),
            new Kind("$a = $c", (x, y) -> x == c),
            new Kind("$b >= $c", (x, y) -> y >= c),
            new Kind("($a IS NULL OR $b = $c)", (x, y) -> x == NULL || y == c),
            new Kind("COALESCE($a, $c) = $b", (x, y) -> y == (x == NULL ? c : x)),
            new Kind(
                "($a = 1 AND $b > 0 OR $a = $c AND $b IS NULL)",
                (x, y) -> (x == 1 && y > 0) || (x == c && y == NULL)),
            new Kind("CASE WHEN $a > 0 THEN 2 / $a END = $b", (x, y) -> x > 0 && 2 / x == y));
    Kind kind = kinds.get(anyKind ? random.nextInt(kinds.size()) : 0);
    return new Term(
        kind.sql()
            .replace("$a", columns.get(a))
            .replace("$b", columns.get(b))
            .replace("$c", "" + c),
        row -> kind.test().test(row.get(a), row.get(b)));
  }

  private From derived(String query, List<String> columns, List<List<Integer>> rows) {
    return new From("(" + query + ") AS " + name(), columns, rows);
  }

  private static List<List<Integer>> matches(List<Integer> left, From right, Term on) {
    return right.rows().stream().map(b -> concat(left, b)).filter(on.isTrue()).toList();
  }

  private int column(From from) {
    return random.nextInt(from.columns().size());
  }

  private String name() {
    return "N" + names++;
  }

  private static List<Integer> nulls(From from) {
    return Collections.nCopies(from.columns().size(), NULL);
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
