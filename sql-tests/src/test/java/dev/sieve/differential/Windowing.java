package dev.sieve.differential;

import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** RANK if there is an order, and otherwise an aggregate over the whole partition. */
record Windowing(List<String> partition, @Nullable String order, Fold fold) {
  String sql() {
    String by = partition.isEmpty() ? "" : "PARTITION BY " + String.join(", ", partition);
    return order == null
        ? fold.sql(" OVER (" + by + ")")
        : fold.type()
            .encode(
                "RANK() OVER (%s ORDER BY COALESCE(%s, %s))"
                    .formatted(by, order, fold.type().literal(2)));
  }

  /** Adds the function's value to each row, under its SQL text. */
  From apply(From from) {
    return new From(
        from.sql(),
        from.columns(),
        outer -> {
          List<Row> rows = from.rows(outer);
          return rows.stream()
              .map(row -> row.with(List.of(sql()), Collections.singletonList(value(row, rows))))
              .toList();
        });
  }

  private @Nullable Integer value(Row row, List<Row> rows) {
    List<Row> peers =
        rows.stream().filter(r -> r.get(partition).equals(row.get(partition))).toList();
    if (order == null) {
      return fold.over(peers);
    }
    ToIntFunction<Row> key = r -> Objects.requireNonNullElse(r.get(order), 2);
    return 1 + (int) peers.stream().filter(r -> key.applyAsInt(r) < key.applyAsInt(row)).count();
  }
}
