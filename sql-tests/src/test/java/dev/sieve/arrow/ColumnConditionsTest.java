package dev.sieve.arrow;

import static dev.sieve.arrow.TestDatabase.SIEVE;
import static dev.sieve.arrow.TestDatabase.STOCK;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sieve.data.ArrowTables;
import dev.sieve.data.HeapTable;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.schema.Table;
import org.apache.calcite.sql.type.SqlTypeName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Predicates that run on columns, beside Calcite's generated code for them. Each table holds every
 * pair of a type's awkward values.
 */
class ColumnConditionsTest {
  private record Type(SqlTypeName name, String low, String high, List<Object> values) {
    Type(SqlTypeName name, String low, String high, Object... values) {
      this(name, low, high, Arrays.asList(values));
    }

    @Override
    public String toString() {
      return name.toString();
    }
  }

  static List<Type> types() {
    return List.of(
        new Type(SqlTypeName.BOOLEAN, "false", "true", false, true, null),
        new Type(SqlTypeName.TINYINT, "-128", "300", (byte) -128, (byte) 0, (byte) 127, null),
        new Type(
            SqlTypeName.BIGINT,
            "-1",
            "9223372036854775807",
            Long.MIN_VALUE,
            -1L,
            0L,
            Long.MAX_VALUE,
            null),
        new Type(SqlTypeName.REAL, "0", "cast(0.1 as real)", -0f, 0f, 0.1f, 1f, Float.NaN, null),
        new Type(
            SqlTypeName.DOUBLE,
            "0e0",
            "0.1",
            Double.NEGATIVE_INFINITY,
            -0d,
            0d,
            0.1,
            Double.NaN,
            null),
        new Type(
            SqlTypeName.DECIMAL,
            "-1",
            "2.0",
            new BigDecimal(-1),
            BigDecimal.ONE,
            new BigDecimal(2),
            null),
        new Type(
            SqlTypeName.VARCHAR, "'a'", "'é'", "", "a", "a ", "é", "\uFFFD", "\uD83D\uDE00", null),
        new Type(
            SqlTypeName.VARBINARY,
            "x'01'",
            "x'80'",
            bytes(""),
            bytes("01"),
            bytes("80"),
            bytes("ee"),
            bytes("ff"),
            null),
        new Type(SqlTypeName.DATE, "date '1969-12-31'", "date '1970-01-02'", -2, -1, 1, 2, null),
        new Type(
            SqlTypeName.TIMESTAMP,
            "timestamp '1969-12-31 23:59:59'",
            "timestamp '1970-01-01 00:00:01'",
            -1000L,
            0L,
            1000L,
            2000L,
            null));
  }

  @ParameterizedTest
  @MethodSource("types")
  void givesTheAnswersOfGeneratedCode(Type type) throws Exception {
    List<String> predicates =
        List.of(
            "a < b",
            "a >= b or a is null",
            "a <> b",
            "(a = b) is not false",
            "a = LOW or HIGH <= b",
            "not (a > LOW and b <> HIGH)",
            "a between LOW and HIGH",
            "a not between LOW and HIGH or (b < HIGH) is null");
    String sql =
        IntStream.range(0, predicates.size())
            .mapToObj(i -> "select " + i + ", id from t where " + predicates.get(i))
            .collect(Collectors.joining(" union all "))
            .replace("LOW", type.low())
            .replace("HIGH", type.high());
    HeapTable heap = pairs(type);
    Map<String, Table> tables =
        Map.of(
            "t", heap,
            "plain", ArrowTables.DEFAULT.inMemory(heap),
            "encoded", ArrowTables.DEFAULT.withDictionaries().withBatchRows(5).inMemory(heap));
    try (TestDatabase stock = TestDatabase.of(STOCK, tables);
        TestDatabase sieve = TestDatabase.of(SIEVE, tables)) {
      // Stock turns NOT (a > b) into a <= b, which is wrong for NaN.
      boolean hasNaN = type.toString().equals("REAL") || type.toString().equals("DOUBLE");
      List<String> expected = (hasNaN ? sieve : stock).rows(sql);
      assertEquals(expected, sieve.rows(sql.replace("from t", "from plain")));
      assertEquals(expected, sieve.rows(sql.replace("from t", "from encoded")));
    }
  }

  @Test
  void parametersAreReadForEachExecution() throws Exception {
    HeapTable heap = SampleTables.facts(200);
    Map<String, Table> tables = Map.of("t", heap, "arrow", ArrowTables.DEFAULT.inMemory(heap));
    String sql = "select id from t where k between ? and ? + 1 or not (? <= s) or x = ?";
    try (TestDatabase stock = TestDatabase.of(STOCK, tables);
        TestDatabase sieve = TestDatabase.of(SIEVE, tables);
        PreparedStatement query =
            sieve.connection().prepareStatement(sql.replace("from t", "from arrow"))) {
      Object[][] bindings = {{5, 500, "name 2", 7.0}, {null, 500, "日本", null}, {900, 1e3, null, 0}};
      for (Object[] values : bindings) {
        for (int i = 0; i < values.length; i++) {
          query.setObject(i + 1, values[i]);
        }
        assertEquals(stock.rows(sql, values), TestDatabase.rows(query));
      }
    }
  }

  @Test
  void aGuardProtectsAConstantThatFails() throws Exception {
    Map<String, Table> tables = Map.of("t", ArrowTables.DEFAULT.inMemory(SampleTables.facts(20)));
    try (TestDatabase db = TestDatabase.of(SIEVE, tables)) {
      String sql = "select count(*) from t where id >= 0 or k > 1 / cast(? as integer)";
      assertEquals(List.of("20"), db.rows(sql, 0));
    }
  }

  /** Calcite's own code fails on each of these, in a cast that the validator adds. */
  @Test
  void comparesUnsignedAndWideNumbersWithPlainLiterals() throws Exception {
    try (BufferAllocator allocator = new RootAllocator();
        VectorSchemaRoot root =
            RawColumn.root(
                allocator,
                RawColumn.of("u", new ArrowType.Int(32, false), 1, 4_000_000_000L),
                RawColumn.of("l", new ArrowType.Int(64, false), 1, -1),
                RawColumn.of(
                    "d",
                    new ArrowType.Decimal(38, 18, 128),
                    "100" + "0".repeat(18),
                    "100" + "0".repeat(17) + "1"));
        TestDatabase db = TestDatabase.of(SIEVE, Map.of("t", ArrowTable.ofRoots(List.of(root))))) {
      for (String predicate : List.of("u > 5", "u <> 1", "l > 5", "l >= 2 and l <> 7", "d > 100")) {
        assertEquals(List.of("4000000000"), db.rows("select u from t where " + predicate));
      }
    }
  }

  private static HeapTable pairs(Type type) {
    List<Object[]> rows = new ArrayList<>();
    for (Object a : type.values()) {
      for (Object b : type.values()) {
        rows.add(new Object[] {rows.size(), a, b});
      }
    }
    return HeapTable.of(
        types -> {
          RelDataType sql =
              type.name() == SqlTypeName.DECIMAL
                  ? types.createSqlType(type.name(), 5, 2)
                  : types.createSqlType(type.name());
          RelDataType nullable = types.createTypeWithNullability(sql, true);
          return types
              .builder()
              .add("id", SqlTypeName.INTEGER)
              .add("a", nullable)
              .add("b", nullable)
              .build();
        },
        rows);
  }

  private static ByteString bytes(String hex) {
    return ByteString.of(hex, 16);
  }
}
