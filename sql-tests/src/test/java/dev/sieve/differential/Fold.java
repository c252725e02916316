package dev.sieve.differential;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An aggregate function's call. */
record Fold(String function, boolean distinct, @Nullable Term argument) {
  String sql() {
    return "%s(%s%s)"
        .formatted(function, distinct ? "DISTINCT " : "", argument == null ? "*" : argument.sql());
  }

  @Nullable Integer over(List<Row> rows) {
    if (argument == null) {
      return rows.size();
    }
    Stream<Integer> all = rows.stream().map(argument::value).filter(Objects::nonNull);
    Stream<Integer> values = distinct ? all.distinct() : all;
    return switch (function) {
      case "COUNT" -> Integer.valueOf((int) values.count());
      case "SUM" -> values.reduce(Integer::sum).orElse(null);
      case "MIN" -> values.reduce(Integer::min).orElse(null);
      default -> values.reduce(Integer::max).orElse(null);
    };
  }
}
