package dev.sieve.differential;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A number or a truth value. TRUE is 1, FALSE is 0, and NULL or UNKNOWN is null. */
record Term(String sql, Function<Row, @Nullable Integer> function) {
  static Term column(String name) {
    return new Term(name, row -> row.get(name));
  }

  static String sql(List<Term> terms) {
    return terms.stream().map(Term::sql).collect(Collectors.joining(", "));
  }

  static List<@Nullable Integer> values(List<Term> terms, Row row) {
    return terms.stream().map(term -> term.value(row)).toList();
  }

  @Nullable Integer value(Row row) {
    return function.apply(row);
  }

  boolean holds(Row row) {
    return Logic.TRUE.equals(value(row));
  }
}
