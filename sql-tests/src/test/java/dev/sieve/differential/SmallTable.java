package dev.sieve.differential;

import dev.sieve.data.HeapTable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * A few rows, full of NULLs and duplicates. {@code ID} is unique, {@code C} is NOT NULL, and {@code
 * D} holds the same small numbers as the others in another numeric type.
 */
record SmallTable(String name, SqlTypeName typeOfD, List<List<@Nullable Integer>> rows) {
  static final List<String> COLUMNS = List.of("id", "a", "b", "c", "d");

  static List<SmallTable> generate(Dice dice) {
    List<SmallTable> tables = new ArrayList<>();
    for (SqlTypeName type :
        List.of(
            SqlTypeName.BIGINT, SqlTypeName.DOUBLE, SqlTypeName.DECIMAL, SqlTypeName.SMALLINT)) {
      int size = dice.percent(8) ? dice.below(2) : 3 + dice.below(4);
      int nulls = dice.pick(List.of(0, 20, 20, 50));
      List<List<@Nullable Integer>> rows = new ArrayList<>();
      for (int id = 0; id < size; id++) {
        rows.add(
            Arrays.asList(id, dice.value(25), dice.value(nulls), dice.value(0), dice.value(nulls)));
      }
      tables.add(new SmallTable("T" + tables.size(), type, rows));
    }
    return tables;
  }

  HeapTable toHeap() {
    List<@Nullable Object[]> stored = new ArrayList<>();
    for (List<@Nullable Integer> row : rows) {
      stored.add(
          new @Nullable Object[] {row.get(0), row.get(1), row.get(2), row.get(3), d(row.get(4))});
    }
    return HeapTable.of(this::rowType, stored);
  }

  private RelDataType rowType(RelDataTypeFactory types) {
    return types
        .builder()
        .add("ID", SqlTypeName.INTEGER)
        .add("A", SqlTypeName.INTEGER)
        .nullable(true)
        .add("B", SqlTypeName.INTEGER)
        .nullable(true)
        .add("C", SqlTypeName.INTEGER)
        .add(
            "D",
            typeOfD == SqlTypeName.DECIMAL
                ? types.createSqlType(typeOfD, 6, 1)
                : types.createSqlType(typeOfD))
        .nullable(true)
        .build();
  }

  private @Nullable Object d(@Nullable Integer value) {
    if (value == null) {
      return null;
    }
    return switch (typeOfD) {
      case BIGINT -> Long.valueOf(value);
      case DOUBLE -> Double.valueOf(value);
      case DECIMAL -> BigDecimal.valueOf(value * 10L, 1);
      default -> Short.valueOf(value.shortValue());
    };
  }
}
