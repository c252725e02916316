package dev.sieve.differential;

import com.google.common.collect.Comparators;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query whose columns are named {@code k0}, {@code k1} and so on, as a function of outer rows.
 */
record Query(String sql, Function<Row, List<List<@Nullable Integer>>> function) {
  /** Ends a statement whose rows must come in the expected order. */
  static final String IN_ORDER = " /* in order */";

  List<List<@Nullable Integer>> rows(Row outer) {
    return function.apply(outer);
  }

  Query distinct() {
    return new Query(
        "SELECT DISTINCT" + sql.substring("SELECT".length()),
        outer -> rows(outer).stream().distinct().toList());
  }

  /** Orders by all columns, each in a way of its own, so that the order of the rows is certain. */
  Query ordered(int width, Dice dice) {
    List<String> keys = new ArrayList<>();
    List<Comparator<List<@Nullable Integer>>> orders = new ArrayList<>();
    for (int i = 0, first = dice.below(width); i < width; i++) {
      int column = (first + width - i) % width;
      boolean descending = dice.percent(50);
      boolean nullsFirst = dice.percent(50);
      keys.add(
          "k"
              + column
              + (descending ? " DESC" : "")
              + (nullsFirst ? " NULLS FIRST" : " NULLS LAST"));
      orders.add((a, b) -> order(descending, nullsFirst).compare(a.get(column), b.get(column)));
    }
    int offset = dice.percent(20) ? 2 : 0;
    int fetch = dice.percent(30) ? 4 : Integer.MAX_VALUE;
    return new Query(
        sql
            + " ORDER BY "
            + String.join(", ", keys)
            + (fetch < Integer.MAX_VALUE ? " LIMIT " + fetch : "")
            + (offset > 0 ? " OFFSET " + offset : "")
            + IN_ORDER,
        outer ->
            rows(outer).stream()
                .sorted(orders.stream().reduce(Comparator::thenComparing).orElseThrow())
                .skip(offset)
                .limit(fetch)
                .toList());
  }

  /** Orders by all columns, so that the rows that pass are certain. */
  Query limit(int width, boolean descending, boolean nullsFirst, int offset, int fetch) {

    String direction = (descending ? " DESC" : "") + (nullsFirst ? " NULLS FIRST" : " NULLS LAST");
    String keys =
        IntStream.range(0, width)
            .mapToObj(i -> "k" + i + direction)
            .collect(Collectors.joining(", "));
    return new Query(
        sql + " ORDER BY " + keys + " LIMIT " + fetch + (offset > 0 ? " OFFSET " + offset : ""),
        outer ->
            rows(outer).stream()
                .sorted(Comparators.lexicographical(order(descending, nullsFirst)))
                .skip(offset)
                .limit(fetch)
                .toList());
  }

  static Comparator<@Nullable Integer> order(boolean descending, boolean nullsFirst) {
    Comparator<Integer> values = descending ? Comparator.reverseOrder() : Comparator.naturalOrder();
    return nullsFirst ? Comparator.nullsFirst(values) : Comparator.nullsLast(values);
  }

  Query combine(String operator, boolean all, Query other) {
    return new Query(
        "(%s) %s%s (%s)".formatted(sql, operator, all ? " ALL" : "", other.sql),
        outer -> combine(operator, all, rows(outer), other.rows(outer)));
  }

  private static <T> List<T> combine(String operator, boolean all, List<T> left, List<T> right) {
    List<T> result = new ArrayList<>();
    for (T row : Stream.concat(left.stream(), right.stream()).distinct().toList()) {
      int most = all ? Integer.MAX_VALUE : 1;
      int inLeft = Math.min(Collections.frequency(left, row), most);
      int inRight = Math.min(Collections.frequency(right, row), most);
      int copies =
          switch (operator) {
            case "UNION" -> Math.min(inLeft + inRight, most);
            case "INTERSECT" -> Math.min(inLeft, inRight);
            default -> Math.max(inLeft - inRight, 0);
          };
      result.addAll(Collections.nCopies(copies, row));
    }
    return result;
  }
}
