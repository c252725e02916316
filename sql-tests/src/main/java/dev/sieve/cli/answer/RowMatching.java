package dev.sieve.cli.answer;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Multiset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Pairs rows off. Values must be equal, but for floating-point numbers, whose last digits depend on
 * the order in which an engine adds.
 */
final class RowMatching {
  private static final double DOUBLE_TOLERANCE = 1e-9;
  private static final double FLOAT_TOLERANCE = 1e-5;
  private static final Comparator<Row> BY_FLOATS =
      Comparator.comparing(RowMatching::floats, Arrays::compare);

  private RowMatching() {}

  static boolean matches(Row a, Row b) {
    return a.values().size() == b.values().size()
        && IntStream.range(0, a.values().size())
            .allMatch(i -> matches(a.values().get(i), b.values().get(i)));
  }

  private static boolean matches(@Nullable Object a, @Nullable Object b) {
    if (a instanceof Double x && b instanceof Double y) {
      return isClose(x, y, DOUBLE_TOLERANCE);
    }
    if (a instanceof Float x && b instanceof Float y) {
      return isClose(x, y, FLOAT_TOLERANCE);
    }
    return Objects.equals(a, b);
  }

  private static boolean isClose(double x, double y, double tolerance) {
    boolean finite = Double.isFinite(x) && Double.isFinite(y);
    return finite
        ? Math.abs(x - y) <= tolerance * Math.max(Math.abs(x), Math.abs(y))
        : Double.compare(x, y) == 0;
  }

  /** Returns one of {@code rows} that is left over when each takes a match out of {@code pool}. */
  static Optional<Row> unmatched(List<Row> rows, List<Row> pool) {
    Multiset<Row> spare = HashMultiset.create(pool);
    List<Row> inexact = new ArrayList<>();
    for (Row row : rows) {
      if (!spare.remove(row)) {
        inexact.add(row);
      }
    }
    // Sorted alike, a row finds its match at or near the head of its group.
    Map<Row, Deque<Row>> groups = new HashMap<>();
    for (Row row : ImmutableList.sortedCopyOf(BY_FLOATS, spare)) {
      groups.computeIfAbsent(withoutFloats(row), key -> new ArrayDeque<>()).add(row);
    }
    inexact.sort(BY_FLOATS);
    for (Row row : inexact) {
      if (!takeMatch(row, groups.getOrDefault(withoutFloats(row), new ArrayDeque<>()))) {
        return Optional.of(row);
      }
    }
    return Optional.empty();
  }

  private static boolean takeMatch(Row row, Deque<Row> group) {
    for (Iterator<Row> candidates = group.iterator(); candidates.hasNext(); ) {
      if (matches(row, candidates.next())) {
        candidates.remove();
        return true;
      }
    }
    return false;
  }

  private static Row withoutFloats(Row row) {
    List<@Nullable Object> values = new ArrayList<>(row.values());
    values.removeIf(RowMatching::isFloat);
    return new Row(values);
  }

  private static double[] floats(Row row) {
    return row.values().stream()
        .filter(RowMatching::isFloat)
        .mapToDouble(value -> ((Number) requireNonNull(value)).doubleValue())
        .toArray();
  }

  private static boolean isFloat(@Nullable Object value) {
    return value instanceof Double || value instanceof Float;
  }
}
