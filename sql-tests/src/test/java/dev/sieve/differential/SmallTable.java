package dev.sieve.differential;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import com.google.common.primitives.Ints;
import dev.sieve.data.HeapTable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A few rows, full of NULLs and duplicates. {@code ID} is unique and {@code C} is NOT NULL. Among
 * integers, {@code D} holds the same small numbers as the others in another numeric type.
 */
record SmallTable(int number, ValueType type, List<List<@Nullable Integer>> rows) {
  static final List<String> COLUMNS = List.of("id", "a", "b", "c", "d");
  private static final List<String> TYPES_OF_D =
      List.of("BIGINT", "DOUBLE", "DECIMAL(6,1)", "SMALLINT");

  static List<SmallTable> generate(Dice dice, ValueType type) {
    List<SmallTable> tables = new ArrayList<>();
    while (tables.size() < TYPES_OF_D.size()) {
      int size = dice.percent(8) ? dice.below(2) : 3 + dice.below(4);
      int nulls = dice.pick(List.of(0, 20, 20, 50));
      List<List<@Nullable Integer>> rows = new ArrayList<>();
      for (int id = 0; id < size; id++) {
        rows.add(
            Arrays.asList(id, dice.value(25), dice.value(nulls), dice.value(0), dice.value(nulls)));
      }
      tables.add(new SmallTable(tables.size(), type, rows));
    }
    return tables;
  }

  /** Reads what {@link #toString} writes. */
  static SmallTable parse(String line, ValueType type) {
    List<List<@Nullable Integer>> rows = new ArrayList<>();
    for (String row : Splitter.on(' ').omitEmptyStrings().split(line.substring("T0:".length()))) {
      rows.add(Splitter.on(',').splitToStream(row).<@Nullable Integer>map(Ints::tryParse).toList());
    }
    return new SmallTable(line.charAt(1) - '0', type, rows);
  }

  SmallTable withSortedColumns() {
    List<List<@Nullable Integer>> sorted = new ArrayList<>();
    rows.forEach(row -> sorted.add(new ArrayList<>()));
    for (int column = 0; column < COLUMNS.size(); column++) {
      List<@Nullable Integer> values = new ArrayList<>();
      for (List<@Nullable Integer> row : rows) {
        values.add(row.get(column));
      }
      values.sort(Comparator.nullsLast(Comparator.naturalOrder()));
      Streams.forEachPair(sorted.stream(), values.stream(), List::add);
    }
    return new SmallTable(number, type, sorted);
  }

  String name() {
    return "T" + number;
  }

  HeapTable toHeap() {
    List<@Nullable Object[]> stored = new ArrayList<>();
    for (List<@Nullable Integer> row : rows) {
      @Nullable Object[] values = new Object[row.size()];
      for (int i = 0; i < values.length; i++) {
        Integer value = row.get(i);
        values[i] = value == null ? null : stored(value, i, (stored.size() + i) % 2 == 0);
      }
      stored.add(values);
    }
    return HeapTable.of(
        "ID %1$s, A %1$s NULL, B %1$s NULL, C %1$s, D %2$s NULL".formatted(type.sql(), typeOfD()),
        stored);
  }

  /** The statements that make the same table in a database. */
  String toSql() {
    StringBuilder sql =
        new StringBuilder(
            "CREATE TABLE %1$s (ID %2$s NOT NULL, A %2$s, B %2$s, C %2$s NOT NULL, D %3$s);"
                .formatted(name(), type.sql(), typeOfD()));
    for (List<@Nullable Integer> row : rows) {
      sql.append(
          "INSERT INTO %s VALUES (%s);"
              .formatted(
                  name(), row.stream().map(type::literal).collect(Collectors.joining(", "))));
    }
    return sql.toString();
  }

  private String typeOfD() {
    return type == ValueType.INTEGER ? TYPES_OF_D.get(number) : type.sql();
  }

  private Object stored(int value, int column, boolean negativeZero) {
    return switch (column == COLUMNS.indexOf("d") && type == ValueType.INTEGER ? typeOfD() : "") {
      case "BIGINT" -> Long.valueOf(value);
      case "DOUBLE" -> Double.valueOf(value);
      case "DECIMAL(6,1)" -> BigDecimal.valueOf(value * 10L, 1);
      case "SMALLINT" -> Short.valueOf((short) value);
      default -> type.stored(value, negativeZero);
    };
  }

  @Override
  public String toString() {
    return name()
        + ":"
        + rows.stream()
            .map(row -> " " + Joiner.on(',').useForNull("null").join(row))
            .collect(Collectors.joining());
  }
}
