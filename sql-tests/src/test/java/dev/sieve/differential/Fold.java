package dev.sieve.differential;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An aggregate function's call. */
record Fold(ValueType type, String function, boolean distinct, @Nullable Term argument) {
  String sql() {
    return sql("");
  }

  /** Returns the call, with what follows its parentheses. */
  String sql(String suffix) {
    String call = function + (distinct ? "(DISTINCT %s)" : "(%s)") + suffix;
    String value = argument == null ? "*" : argument.sql();
    return switch (function) {
      case "COUNT" -> type.encode(call.formatted(value));
      case "SUM" -> type.compute(call, value);
      default -> call.formatted(value);
    };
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
