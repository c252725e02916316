package dev.sieve.expression;

import dev.sieve.data.HeapTable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelProtoDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * A table with two columns of each type, such as I1 and I2, of which the second is nullable. Its
 * first half has ordinary values, which the kernels take, and its second half extreme ones too.
 */
final class Samples {
  static final int ROWS = 48;

  private static final List<String> WORDS =
      List.of(
          "",
          "a",
          "ab",
          "abab",
          "Abc",
          "b_c",
          "50%",
          " 12",
          "special requests",
          "zZ@[`{",
          "2001-02-03");
  private static final List<String> ODD_WORDS =
      List.of("é", "aéb", "straße", "a\nb", "a\u2028b", "\uD83D\uDE00b", "\uFFFDa", "a\\b");

  private record Field(
      String name, RelProtoDataType type, Function<Random, Object> ordinary, List<?> extreme) {}

  private static final List<Field> FIELDS =
      List.of(
          new Field(
              "T",
              type(SqlTypeName.TINYINT),
              r -> (byte) (r.nextInt(11) - 5),
              List.of(Byte.MIN_VALUE, Byte.MAX_VALUE)),
          new Field(
              "I",
              type(SqlTypeName.INTEGER),
              r -> r.nextInt(21) - 6,
              List.of(Integer.MIN_VALUE, Integer.MAX_VALUE, -1, 0, 65536)),
          new Field(
              "L",
              type(SqlTypeName.BIGINT),
              r -> r.nextLong(2000) - 500,
              List.of(Long.MIN_VALUE, Long.MAX_VALUE, -1L, 0L, 1L << 31, (1L << 53) + 1, 1L << 61)),
          new Field(
              "R",
              type(SqlTypeName.REAL),
              r -> r.nextInt(100) / 10f,
              List.of(Float.NaN, -0f, Float.MAX_VALUE, 16777216f)),
          new Field(
              "F",
              type(SqlTypeName.DOUBLE),
              r -> r.nextInt(1000) / 40d - 5,
              List.of(Double.NaN, -0d, 0d, Double.NEGATIVE_INFINITY, 1e19, 1e-9)),
          decimal("M", 7, 2, "99999.99", "-99999.99", "0.00", "0.05"),
          decimal(
              "W",
              18,
              6,
              "999999999999.999999",
              "-999999999999.999999",
              "0.000000",
              "0.500000",
              "4294.967296"),
          new Field(
              "S",
              types -> types.createSqlType(SqlTypeName.VARCHAR, 20),
              r -> WORDS.get(r.nextInt(WORDS.size())),
              ODD_WORDS),
          new Field(
              "D",
              type(SqlTypeName.DATE),
              r -> 11000 + r.nextInt(800),
              List.of(-1, 0, -719162, 11016, 2932896)),
          new Field(
              "P",
              types -> types.createSqlType(SqlTypeName.TIMESTAMP, 3),
              r -> 950_000_000_000L + r.nextLong(70_000_000_000L),
              List.of(-1L, 0L, -86_400_001L)),
          new Field("B", type(SqlTypeName.BOOLEAN), Random::nextBoolean, List.of(true)));

  private Samples() {}

  static HeapTable table(Random random) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (int id = 0; id < ROWS; id++) {
      List<@Nullable Object> row = new ArrayList<>(List.of(id));
      for (Field field : FIELDS) {
        row.add(value(field, id, random));
        row.add(random.nextInt(5) == 0 ? null : value(field, id, random));
      }
      rows.add(row.toArray());
    }
    return HeapTable.of(
        types -> {
          RelDataTypeFactory.Builder row = types.builder().add("ID", SqlTypeName.INTEGER);
          for (Field field : FIELDS) {
            row.add(field.name + 1, field.type.apply(types));
            row.add(field.name + 2, field.type.apply(types)).nullable(true);
          }
          return row.build();
        },
        rows);
  }

  private static Object value(Field field, int id, Random random) {
    return id >= ROWS / 2 && random.nextInt(3) == 0
        ? field.extreme.get(random.nextInt(field.extreme.size()))
        : field.ordinary.apply(random);
  }

  private static RelProtoDataType type(SqlTypeName name) {
    return types -> types.createSqlType(name);
  }

  private static Field decimal(String name, int precision, int scale, String... extreme) {
    return new Field(
        name,
        types -> types.createSqlType(SqlTypeName.DECIMAL, precision, scale),
        random -> BigDecimal.valueOf(random.nextInt(4000) * 5L - 2000, 2).setScale(scale),
        Stream.of(extreme).map(BigDecimal::new).toList());
  }
}
