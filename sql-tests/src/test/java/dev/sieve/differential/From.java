package dev.sieve.differential;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A FROM clause. Its rows hold its own columns and those of the outer row. */
record From(String sql, List<String> columns, Function<Row, List<Row>> function) {
  static From of(
      String sql,
      String alias,
      List<String> names,
      Function<Row, List<List<@Nullable Integer>>> rows) {
    List<String> columns = names.stream().map(name -> alias + "." + name).toList();
    return new From(
        sql,
        columns,
        outer -> rows.apply(outer).stream().map(r -> outer.with(columns, r)).toList());
  }

  List<Row> rows(Row outer) {
    return function.apply(outer);
  }

  From where(Term condition) {
    return keep("WHERE", condition);
  }

  From keep(String clause, Term condition) {
    return new From(
        sql + " " + clause + " " + condition.sql(),
        columns,
        outer -> rows(outer).stream().filter(condition::holds).toList());
  }

  /** Joins by nested loops. The right side sees each left row, as a LATERAL needs. */
  From join(String type, From right, @Nullable Term on) {
    return new From(
        "%s %s JOIN %s%s".formatted(sql, type, right.sql, on == null ? "" : " ON " + on.sql()),
        Stream.concat(columns.stream(), right.columns.stream()).toList(),
        outer -> joinRows(type, right, pair -> on == null || on.holds(pair), outer));
  }

  private List<Row> joinRows(String type, From right, Predicate<Row> on, Row outer) {
    List<Row> lefts = rows(outer);
    List<Row> result = new ArrayList<>();
    for (Row left : lefts) {
      List<Row> matches = right.rows(left).stream().filter(on).toList();
      result.addAll(matches);
      if (matches.isEmpty() && (type.equals("LEFT") || type.equals("FULL"))) {
        result.add(left);
      }
    }
    if (type.equals("RIGHT") || type.equals("FULL")) {
      for (Row row : right.rows(outer)) {
        if (lefts.stream().map(row::with).noneMatch(on)) {
          result.add(row);
        }
      }
    }
    return result;
  }

  From inParentheses() {
    return new From("(" + sql + ")", columns, function);
  }

  /** Adds a column that is computed from the others. */
  From with(String name, Term value) {
    return new From(
        sql,
        Stream.concat(columns.stream(), Stream.of(name, name)).toList(),
        outer ->
            rows(outer).stream()
                .map(row -> row.with(List.of(name), Collections.singletonList(value.value(row))))
                .toList());
  }
}
