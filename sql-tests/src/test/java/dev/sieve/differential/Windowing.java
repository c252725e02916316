package dev.sieve.differential;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A window function whose value does not depend on the order of peers: a rank, or an aggregate over
 * a RANGE.
 *
 * @param order a column, or null for a frame of the whole partition
 * @param function RANK or DENSE_RANK, or null for the aggregate
 */
record Windowing(
    List<String> partition,
    @Nullable String order,
    boolean descending,
    boolean nullsFirst,
    @Nullable String function,
    Fold fold,
    String from,
    String to,
    String exclusion) {
  private static final String FIRST = "UNBOUNDED PRECEDING";
  private static final String CURRENT = "CURRENT ROW";
  private static final String LAST = "UNBOUNDED FOLLOWING";

  /** Calcite's own converter gets no exclusion, for which it derives wrong types. */
  static Windowing of(Dice dice, List<String> columns, Fold fold, Statements.Dialect dialect) {
    String order = dice.percent(60) ? dice.pick(columns) : null;
    boolean excludes = dialect == Statements.Dialect.SIEVE && dice.percent(30);
    return new Windowing(
        dice.percent(60) ? List.of(dice.pick(columns)) : List.of(),
        order,
        dice.percent(50),
        dice.percent(50),
        order != null && dice.percent(40) ? dice.pick("RANK", "DENSE_RANK") : null,
        fold,
        dice.pick(FIRST, FIRST, CURRENT),
        dice.pick(CURRENT, LAST),
        excludes ? dice.pick(CURRENT, "TIES", "GROUP") : "");
  }

  String sql() {
    String window = partition.isEmpty() ? "" : "PARTITION BY " + String.join(", ", partition);
    if (order == null) {
      return fold.sql(" OVER (" + window + ")");
    }
    window +=
        " ORDER BY "
            + order
            + (descending ? " DESC" : "")
            + (nullsFirst ? " NULLS FIRST" : " NULLS LAST");
    return function != null
        ? fold.type().encode("%s() OVER (%s)".formatted(function, window))
        : fold.sql(
            " OVER (%s RANGE BETWEEN %s AND %s%s)"
                .formatted(window, from, to, exclusion.isEmpty() ? "" : " EXCLUDE " + exclusion));
  }

  /** Adds the function's value to each row, under its SQL text. */
  From apply(From input) {
    return new From(
        input.sql(),
        input.columns(),
        outer -> {
          List<Row> rows = input.rows(outer);
          return IntStream.range(0, rows.size())
              .mapToObj(
                  i -> rows.get(i).with(List.of(sql()), Collections.singletonList(value(i, rows))))
              .toList();
        });
  }

  private @Nullable Integer value(int current, List<Row> rows) {
    Row row = rows.get(current);
    List<Row> frame = new ArrayList<>();
    List<@Nullable Integer> before = new ArrayList<>();
    for (int i = 0; i < rows.size(); i++) {
      Row other = rows.get(i);
      if (other.get(partition).equals(row.get(partition))) {
        int sign =
            order == null
                ? 0
                : Query.order(descending, nullsFirst).compare(other.get(order), row.get(order));
        if (order == null || inFrame(sign, i == current)) {
          frame.add(other);
        }
        if (sign < 0) {
          before.add(other.get(order));
        }
      }
    }
    if (function == null) {
      return fold.over(frame);
    }
    return 1 + (function.equals("RANK") ? before.size() : new HashSet<>(before).size());
  }

  private boolean inFrame(int sign, boolean self) {
    if (sign != 0) {
      return sign < 0 ? from.equals(FIRST) : to.equals(LAST);
    }
    return exclusion.isEmpty() || exclusion.equals(self ? "TIES" : CURRENT);
  }
}
