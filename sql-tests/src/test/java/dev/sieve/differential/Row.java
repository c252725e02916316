package dev.sieve.differential;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of the columns in scope, by qualified name. A missing one is NULL. */
@FunctionalInterface
interface Row {
  Row EMPTY = column -> null;

  @Nullable Integer get(String column);

  default List<@Nullable Integer> get(List<String> columns) {
    return columns.stream().map(this::get).toList();
  }

  default Row with(List<String> columns, List<@Nullable Integer> values) {
    return column -> {
      int index = columns.indexOf(column);
      return index < 0 ? get(column) : values.get(index);
    };
  }

  /** Joins a row that agrees with this one on the columns that both have. */
  default Row with(Row other) {
    return column -> {
      Integer value = get(column);
      return value != null ? value : other.get(column);
    };
  }
}
