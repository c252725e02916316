package dev.sieve.differential;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A GROUP BY clause. Each group becomes a row that holds its aggregates under their SQL text. */
record Grouping(String clause, List<String> keys, List<List<String>> sets, List<Fold> folds) {

  static Grouping of(Dice dice, List<String> keys, List<Fold> folds) {
    String list = String.join(", ", keys);
    List<List<String>> prefixes =
        IntStream.rangeClosed(0, keys.size()).mapToObj(n -> keys.subList(0, n)).toList();
    List<List<String>> subsets =
        Sets.powerSet(new LinkedHashSet<>(keys)).stream().map(set -> List.copyOf(set)).toList();
    int kind = keys.isEmpty() ? -1 : dice.below(12);
    if (kind == 0) {
      return new Grouping("ROLLUP (" + list + ")", keys, prefixes, folds);
    } else if (kind == 1) {
      return new Grouping("CUBE (" + list + ")", keys, subsets, folds);
    } else if (kind == 2 && keys.size() == 2) {
      return new Grouping(
          "%s, ROLLUP (%s)".formatted(keys.get(0), keys.get(1)),
          keys,
          prefixes.subList(1, 3),
          folds);
    } else if (kind == 2 || kind == 3) {
      List<List<String>> sets = List.of(dice.pick(subsets), keys, dice.pick(subsets));
      return new Grouping(
          sets.stream()
              .map(set -> "(" + String.join(", ", set) + ")")
              .collect(Collectors.joining(", ", "GROUPING SETS (", ")")),
          keys,
          sets,
          folds);
    }
    return new Grouping(list, keys, List.of(keys), folds);
  }

  From apply(From from) {
    return new From(
        from.sql() + (keys.isEmpty() ? "" : " GROUP BY " + clause),
        Stream.of(keys, names(), flags()).flatMap(List::stream).toList(),
        outer -> groups(from.rows(outer), outer));
  }

  private List<Row> groups(List<Row> rows, Row outer) {
    List<Row> result = new ArrayList<>();
    for (List<String> set : sets) {
      Map<List<@Nullable Integer>, List<Row>> groups =
          set.isEmpty()
              ? Map.of(List.of(), rows)
              : rows.stream().collect(Collectors.groupingBy(row -> row.get(set)));
      groups.forEach(
          (key, members) ->
              result.add(
                  outer
                      .with(set, key)
                      .with(
                          flags(),
                          keys.stream()
                              .<@Nullable Integer>map(k -> Logic.of(!set.contains(k)))
                              .toList())
                      .with(names(), folds.stream().map(f -> f.over(members)).toList())));
    }
    return result;
  }

  private List<String> names() {
    return folds.stream().map(Fold::sql).toList();
  }

  /** The calls of GROUPING, one for each key. */
  private List<String> flags() {
    return sets.size() == 1
        ? List.of()
        : keys.stream().map(key -> folds.get(0).type().encode("GROUPING(" + key + ")")).toList();
  }
}
