package dev.sieve.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A GROUP BY clause. Each group becomes a row that holds its aggregates under their SQL text. */
record Grouping(List<String> keys, boolean rollup, List<Fold> folds) {
  From apply(From from) {
    String list = String.join(", ", keys);
    String clause = keys.isEmpty() ? "" : " GROUP BY " + (rollup ? "ROLLUP (" + list + ")" : list);
    return new From(
        from.sql() + clause,
        Stream.concat(keys.stream(), names().stream()).toList(),
        outer -> groups(from.rows(outer), outer));
  }

  private List<Row> groups(List<Row> rows, Row outer) {
    List<Row> result = new ArrayList<>();
    for (int count = rollup ? 0 : keys.size(); count <= keys.size(); count++) {
      List<String> set = keys.subList(0, count);
      Map<List<@Nullable Integer>, List<Row>> groups =
          set.isEmpty()
              ? Map.of(List.of(), rows)
              : rows.stream().collect(Collectors.groupingBy(row -> row.get(set)));
      groups.forEach(
          (key, members) ->
              result.add(
                  outer
                      .with(set, key)
                      .with(names(), folds.stream().map(f -> f.over(members)).toList())));
    }
    return result;
  }

  private List<String> names() {
    return folds.stream().map(Fold::sql).toList();
  }
}
