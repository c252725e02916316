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
  List<List<@Nullable Integer>> rows(Row outer) {
    return function.apply(outer);
  }

  Query distinct() {
    return new Query(
        "SELECT DISTINCT" + sql.substring("SELECT".length()),
        outer -> rows(outer).stream().distinct().toList());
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
