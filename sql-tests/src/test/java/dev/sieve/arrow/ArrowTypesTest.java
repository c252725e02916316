package dev.sieve.arrow;

import static dev.sieve.arrow.TestDatabase.SIEVE;
import static dev.sieve.arrow.TestDatabase.STOCK;
import static org.apache.arrow.vector.types.TimeUnit.MICROSECOND;
import static org.apache.arrow.vector.types.TimeUnit.MILLISECOND;
import static org.apache.arrow.vector.types.TimeUnit.NANOSECOND;
import static org.apache.arrow.vector.types.TimeUnit.SECOND;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.extension.UuidType;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every flat Arrow type, from what its buffers store to what JDBC returns. */
class ArrowTypesTest {
  private static final String LONG_TEXT = "more than twelve bytes: 日本";

  /** Two stored values, and what each must read as. */
  private record Case(ArrowType arrow, String sql, Object a, String textA, Object b, String textB) {
    static Case same(ArrowType arrow, String sql, Object a, Object b) {
      return new Case(arrow, sql, a, a.toString(), b, b.toString());
    }
  }

  private static final List<Case> CASES =
      List.of(
          new Case(new ArrowType.Bool(), "BOOLEAN", 0, "false", 1, "true"),
          Case.same(new ArrowType.Int(8, true), "TINYINT", -128, 127),
          Case.same(new ArrowType.Int(16, true), "SMALLINT", -32768, 32767),
          Case.same(new ArrowType.Int(32, true), "INTEGER", Integer.MIN_VALUE, Integer.MAX_VALUE),
          Case.same(new ArrowType.Int(64, true), "BIGINT", Long.MIN_VALUE, Long.MAX_VALUE),
          Case.same(new ArrowType.Int(8, false), "TINYINT UNSIGNED", 1, 255),
          Case.same(new ArrowType.Int(16, false), "SMALLINT UNSIGNED", 1, 65535),
          Case.same(new ArrowType.Int(32, false), "INTEGER UNSIGNED", 1, 4294967295L),
          Case.same(new ArrowType.Int(64, false), "BIGINT UNSIGNED", 1, "18446744073709551615"),
          new Case(floats(FloatingPointPrecision.HALF), "REAL", 0xC100, "-2.5", 0x7BFF, "65504.0"),
          new Case(
              floats(FloatingPointPrecision.SINGLE),
              "REAL",
              0xBFC00000,
              "-1.5",
              0x7F800000,
              "Infinity"),
          new Case(
              floats(FloatingPointPrecision.DOUBLE),
              "DOUBLE",
              0xBFF8L << 48,
              "-1.5",
              1,
              "4.9E-324"),
          new Case(
              new ArrowType.Decimal(5, 2, 128), "DECIMAL(5, 2)", -12345, "-123.45", 100, "1.00"),
          new Case(new ArrowType.Decimal(3, -2, 128), "DECIMAL(5, 0)", -1, "-100", 123, "12300"),
          new Case(
              new ArrowType.Decimal(38, 2, 128),
              "DECIMAL(19, 2)",
              "-9223372036854775809",
              "-92233720368547758.09",
              "9".repeat(38),
              "9".repeat(36) + ".99"),
          new Case(
              new ArrowType.Decimal(76, 1, 256),
              "DECIMAL(19, 1)",
              -5,
              "-0.5",
              "9".repeat(76),
              "9".repeat(75) + ".9"),
          Case.same(new ArrowType.Utf8(), "VARCHAR", "", LONG_TEXT),
          Case.same(new ArrowType.LargeUtf8(), "VARCHAR", "a", LONG_TEXT),
          Case.same(new ArrowType.Utf8View(), "VARCHAR", "exactly 12 b", LONG_TEXT),
          new Case(new ArrowType.Binary(), "VARBINARY", "", "", "é", "c3a9"),
          new Case(new ArrowType.LargeBinary(), "VARBINARY", "a", "61", "ab", "6162"),
          new Case(
              new ArrowType.BinaryView(), "VARBINARY", "a", "61", "b".repeat(13), "62".repeat(13)),
          new Case(new ArrowType.FixedSizeBinary(3), "BINARY(3)", 1, "010000", -1, "ffffff"),
          new Case(new ArrowType.Date(DateUnit.DAY), "DATE", -1, "1969-12-31", 19000, "2022-01-08"),
          new Case(
              new ArrowType.Date(DateUnit.MILLISECOND),
              "DATE",
              -1,
              "1969-12-31",
              86_400_000,
              "1970-01-02"),
          new Case(new ArrowType.Time(SECOND, 32), "TIME(0)", 0, "00:00:00", 86399, "23:59:59"),
          new Case(
              new ArrowType.Time(MILLISECOND, 32),
              "TIME(3)",
              1,
              "00:00:00.001",
              1500,
              "00:00:01.500"),
          new Case(
              new ArrowType.Time(MICROSECOND, 64),
              "TIME(3)",
              999,
              "00:00:00.000",
              1_500_999,
              "00:00:01.500"),
          new Case(
              new ArrowType.Time(NANOSECOND, 64),
              "TIME(3)",
              0,
              "00:00:00.000",
              86_399_999_999_999L,
              "23:59:59.999"),
          new Case(
              new ArrowType.Timestamp(SECOND, null),
              "TIMESTAMP(0)",
              -1,
              "1969-12-31 23:59:59",
              60,
              "1970-01-01 00:01:00"),
          new Case(
              new ArrowType.Timestamp(MILLISECOND, null),
              "TIMESTAMP(3)",
              -1,
              "1969-12-31 23:59:59.999",
              1,
              "1970-01-01 00:00:00.001"),
          new Case(
              new ArrowType.Timestamp(MICROSECOND, ""),
              "TIMESTAMP(3)",
              -1,
              "1969-12-31 23:59:59.999",
              1999,
              "1970-01-01 00:00:00.001"),
          new Case(
              new ArrowType.Timestamp(NANOSECOND, "Asia/Tokyo"),
              "TIMESTAMP_WITH_LOCAL_TIME_ZONE(3)",
              -1,
              "1969-12-31 23:59:59.999",
              2_000_000,
              "1970-01-01 00:00:00.002"),
          new Case(
              new ArrowType.Duration(SECOND),
              "INTERVAL DAY TO SECOND",
              -1,
              "-0 00:00:01.000000",
              86_401,
              "+1 00:00:01.000000"),
          new Case(
              new ArrowType.Duration(NANOSECOND),
              "INTERVAL DAY TO SECOND",
              0,
              "+0 00:00:00.000000",
              2_000_000_999L,
              "+0 00:00:02.000000"),
          new Case(
              new ArrowType.Interval(IntervalUnit.YEAR_MONTH),
              "INTERVAL YEAR TO MONTH",
              -1,
              "-0-01",
              14,
              "+1-02"),
          new Case(
              new ArrowType.Interval(IntervalUnit.DAY_TIME),
              "INTERVAL DAY TO SECOND",
              0xFFFFFFFFL,
              "-1 00:00:00.000000",
              (-1000L << 32) + 2,
              "+1 23:59:59.000000"));

  private static final ArrowType INT = new ArrowType.Int(32, true);

  @TempDir Path directory;

  @Test
  void eachTypeHasItsSqlTypeAndValues() throws Exception {
    try (BufferAllocator allocator = new RootAllocator();
        VectorSchemaRoot root = RawColumn.root(allocator, allTypes())) {
      Map<String, ArrowTable> tables =
          Map.of("f", file(allTypes()), "r", ArrowTable.ofRoots(List.of(root)));
      assertEquals(
          CASES.stream().map(Case::sql).toList(),
          tables.get("f").getRowType(new JavaTypeFactoryImpl()).getFieldList().stream()
              .map(field -> field.getType().toString())
              .toList());
      List<String> expected = List.of(row(Case::textA), row(c -> "null"), row(Case::textB));
      for (String url : List.of(STOCK, SIEVE)) {
        try (TestDatabase db = TestDatabase.of(url, tables)) {
          assertEquals(expected, db.rows("select * from f"));
          assertEquals(expected, db.rows("select * from r"));
        }
      }
    }
  }

  /** A join reads each type in bulk, as keys, and keeps it in a store. */
  @Test
  void eachTypeJoinsWithItself() throws Exception {
    try (TestDatabase db = TestDatabase.of(SIEVE, Map.of("t", file(allTypes())))) {
      String keys = join(" and ", i -> "a.c" + i + " = b.c" + i);
      assertEquals(
          List.of(
              row(Case::textA) + "|" + row(Case::textA), row(Case::textB) + "|" + row(Case::textB)),
          db.rows("select a.*, b.* from t a join t b on " + keys + " order by a.c1"));
    }
  }

  @Test
  void theNullTypeIsAlwaysNull() throws Exception {
    ArrowTable table = file(RawColumn.of("n", new ArrowType.Null(), null, null));
    try (TestDatabase db = TestDatabase.of(SIEVE, Map.of("t", table))) {
      assertEquals(List.of("null", "null"), db.rows("select n from t where n is null"));
      assertEquals(List.of("0|2"), db.rows("select count(n), count(*) from t"));
    }
  }

  @Test
  void anExtensionTypeIsUuidOrElseItsStorage() throws Exception {
    ArrowTable table =
        file(
            extension("u", "arrow.uuid", new ArrowType.FixedSizeBinary(16), 0xAB),
            extension("j", "arrow.json", new ArrowType.Utf8(), "{}"));
    try (TestDatabase db = TestDatabase.of(SIEVE, Map.of("t", table))) {
      assertEquals(List.of("ab000000-0000-0000-0000-000000000000|{}"), db.rows("select * from t"));
    }
  }

  /** Arrow's readers give either form, by whether the JVM has registered the extension yet. */
  @Test
  void anExtensionIsTheSameTypeAsItsStorageAndName() throws Exception {
    try (BufferAllocator allocator = new RootAllocator();
        VectorSchemaRoot stored =
            RawColumn.root(
                allocator, extension("u", "arrow.uuid", new ArrowType.FixedSizeBinary(16), 0xAB));
        VectorSchemaRoot registered =
            VectorSchemaRoot.create(
                new Schema(List.of(Field.nullable("u", UuidType.INSTANCE))), allocator);
        TestDatabase db =
            TestDatabase.of(SIEVE, Map.of("t", ArrowTable.ofRoots(List.of(stored, registered))))) {
      assertEquals(List.of("ab000000-0000-0000-0000-000000000000"), db.rows("select u from t"));
    }
  }

  @Test
  void aValueOutsideItsSqlTypeIsAnError() throws Exception {
    ArrowTable table = file(RawColumn.of("ts", new ArrowType.Timestamp(SECOND, null), 1L << 62));
    try (TestDatabase db = TestDatabase.of(SIEVE, Map.of("t", table))) {
      db.assertFails("select ts from t", "\"ts\"", "t.arrow", "outside the range");
    }
  }

  @Test
  void theWideTypeSystemComparesDecimalsOfAnyPrecision() throws Exception {
    String big = "1" + "0".repeat(36);
    ArrowTable table =
        file(
            RawColumn.of(
                "d", new ArrowType.Decimal(38, 18, 128), big, big.replaceFirst("0$", "1")));
    String url = SIEVE + "typeSystem=dev.sieve.arrow.ArrowTypeSystem;";
    try (TestDatabase db = TestDatabase.of(url, Map.of("t", table))) {
      assertEquals(
          List.of("1000000000000000000.000000000000000001"),
          db.rows("select d from t where d > 1000000000000000000.0"));
    }
  }

  @Test
  void aColumnWithoutSqlTypeFailsOnlyTheQueriesThatUseIt() throws Exception {
    Field list =
        new Field(
            "tags",
            FieldType.nullable(new ArrowType.List()),
            List.of(Field.nullable("item", new ArrowType.Interval(IntervalUnit.MONTH_DAY_NANO))));
    ArrowTable table =
        file(
            new RawColumn(list, Arrays.asList(null, null)),
            RawColumn.of("span", new ArrowType.Interval(IntervalUnit.MONTH_DAY_NANO), 1, 2),
            RawColumn.of("s", new ArrowType.Utf8View(), LONG_TEXT, "b"),
            RawColumn.of("k", INT, 1, 2));
    for (String url : List.of(STOCK, SIEVE)) {
      try (TestDatabase db = TestDatabase.of(url, Map.of("t", table))) {
        assertEquals(List.of("2"), db.rows("select count(*) from t"));
        assertEquals(List.of(LONG_TEXT), db.rows("select s from (select * from t) where k = 1"));
        assertEquals(
            List.of("2|1", "1|2"), db.rows("select k, rank() over (order by k desc) from t"));
        assertEquals(
            List.of("1"),
            db.rows("select k from t a where exists (select * from t b where b.k > a.k)"));
        db.assertFails("select count(tags) from t", "\"tags\"", "t.arrow", "MONTH_DAY_NANO");
        db.assertFails("select k from t order by span", "\"span\"", "MONTH_DAY_NANO");
        TestDatabase.assertMentions(
            assertThrows(Exception.class, () -> db.rows("select * from t")), "\"tags\"");
      }
    }
  }

  @Test
  void emptyAndRepeatedNamesAreMadeUnique() throws Exception {
    ArrowTable table =
        file(
            Stream.of("a", "a", "a_1", "", "A")
                .map(name -> RawColumn.of(name, INT, name.length()))
                .toArray(RawColumn[]::new));
    assertEquals(
        List.of("a", "a_2", "a_1", "f3", "A"),
        table.getRowType(new JavaTypeFactoryImpl()).getFieldNames());
    try (TestDatabase db = TestDatabase.of(SIEVE, Map.of("t", table))) {
      assertEquals(List.of("1|3|0"), db.rows("select a_2, a_1, f3 from t"));
    }
  }

  @Test
  void nullsInAFieldThatIsNotNullableAreAnError() throws Exception {
    ArrowTable table = file(new RawColumn(Field.notNullable("k", INT), Arrays.asList(1, null)));
    try (TestDatabase db = TestDatabase.of(SIEVE, Map.of("t", table))) {
      db.assertFails("select k from t", "\"k\"", "not nullable");
    }
  }

  private ArrowTable file(RawColumn... columns) throws Exception {
    return ArrowTable.ofFile(Files.write(directory.resolve("t.arrow"), RawColumn.file(columns)));
  }

  private static RawColumn[] allTypes() {
    return IntStream.range(0, CASES.size())
        .mapToObj(
            i ->
                RawColumn.of(
                    "c" + i, CASES.get(i).arrow(), CASES.get(i).a(), null, CASES.get(i).b()))
        .toArray(RawColumn[]::new);
  }

  private static RawColumn extension(String name, String extension, ArrowType type, Object value) {
    FieldType field = new FieldType(true, type, null, Map.of("ARROW:extension:name", extension));
    return new RawColumn(new Field(name, field, null), List.of(value));
  }

  private static String row(Function<Case, String> text) {
    return join("|", i -> text.apply(CASES.get(i)));
  }

  private static String join(String separator, IntFunction<String> part) {
    return IntStream.range(0, CASES.size()).mapToObj(part).collect(Collectors.joining(separator));
  }

  private static ArrowType floats(FloatingPointPrecision precision) {
    return new ArrowType.FloatingPoint(precision);
  }
}
