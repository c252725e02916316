package dev.sieve.parquet;

import static dev.sieve.arrow.TestDatabase.SIEVE;
import static dev.sieve.parquet.RawParquet.element;
import static dev.sieve.parquet.RawParquet.plain;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import com.google.common.primitives.Bytes;
import dev.sieve.arrow.ArrowTable;
import dev.sieve.arrow.TestDatabase;
import dev.sieve.data.ArrowTables;
import dev.sieve.data.HeapTable;
import dev.sieve.jdbc.SieveConnection;
import dev.sieve.profile.NodeProfile;
import dev.sieve.profile.QueryProfile;
import dev.sieve.profile.SkipFigures;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.calcite.DataContexts;
import org.apache.calcite.schema.ScannableTable;
import org.apache.calcite.schema.Table;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a scan skips, and that it never skips a wanted row. */
class SkippingTest {
  private static final int GROUP = 2048;
  private static final int ROWS = 8 * GROUP;

  /** Each column but the last two is clustered, in its own way. */
  private static final String TABLE =
      """
      SELECT i::INT AS id, CASE WHEN i NOT BETWEEN 4000 AND 7000 THEN i / 10 - 500 END::BIGINT AS k,
        CASE WHEN i = 3 THEN 'NaN' WHEN i = 9000 THEN '-0.0' ELSE (i - 5000) * 0.5::DOUBLE END AS x,
        (i * 0.01)::DECIMAL(9, 2) AS price, ['a', 'b', 'é', 'ﬁ', '😀'][i / 3500 + 1] || i / 500 AS s,
        DATE '2020-01-01' + (i / 100)::INT AS dt, i > 3000 AS b,
        CASE WHEN i % 2 = 0 THEN 0 WHEN i % 4 = 1 THEN 99 ELSE i / 2048 + 1 END::INT AS few,
        'v' || (i * 7919 % 300 * 8 + i / 2048) AS scattered
      FROM range(16384) t(i)
      """;

  @TempDir static Path directory;

  @BeforeAll
  static void write() throws Exception {
    DuckParquet.write(
        directory.resolve("t.parquet"), TABLE, "ROW_GROUP_SIZE 2048, DICTIONARY_SIZE_LIMIT 1000");
    DuckParquet.write(directory.resolve("three.parquet"), "FROM (VALUES (5), (6), (16000)) v(id)");
    DuckParquet.write(
        directory.resolve("parts"),
        "SELECT i % 10 AS p, i FROM range(100) t(i)",
        "PARTITION_BY (p)");
    DuckParquet.write(directory.resolve("one_page.parquet"), "FROM range(50000) t(id)");
    List<byte[]> numbers = LongStream.range(0, 1000).mapToObj(RawParquet::plain).toList();
    for (String name : List.of("paged", "unindexed")) {
      new RawParquet()
          .sorted(element("id", Type.INT64), numbers, 100)
          .sorted(element("v", Type.INT64), numbers, 33)
          .write(
              directory.resolve(name + ".parquet"),
              footer -> {
                if (name.equals("unindexed")) {
                  footer
                      .row_groups
                      .get(0)
                      .columns
                      .forEach(chunk -> chunk.setColumn_index_length(0).setOffset_index_length(0));
                }
              });
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          select count(*) from t where id between 2048 and 2050            # 3     # 0 7 14336
          select count(*) from t where id in (5, 6, 16000)                 # 3     # 0 6 12288
          select count(*) from t where id = ? and s like '%a%'             # 1     # 0 7 14336
          select count(*) from t where id in (?, 9000, 9001)               # 3     # 0 6 12288
          select count(*) from t where (id, few) in ((1, 99), (2, 0))      # 2     # 0 7 14336
          select count(*) from t where not (id > 10 or id < 3)             # 8     # 0 7 14336
          select count(*) from t where k is null                           # 3001  # 0 5 10240
          select count(*) from t where price > 163.825                     # 1     # 0 7 14336
          select count(*) from t where dt < date '2020-01-01' + interval '1' day # 100 # 0 7 14336
          select count(*) from t where not b                               # 3001  # 0 6 12288
          select count(*) from t where few = 3                             # 512   # 0 7 14336
          select count(*) from t where scattered = 'v803'                  # 7     # 0 7 14336
          select count(*) from t where id in (select id from three)        # 3     # 0 6 12288
          select count(t.s) from t join three on t.id = three.id           # 3     # 0 6 12288
          select count(*) from t where s in (select s from t where id = 1)  # 500   # 0 7 14336
          select sum(id) from (select id from t order by id limit 3)       # 3     # 0 6 12288
          select sum(i) from parts where p in (1, 2)                       # 930   # 8 0 0
          select sum(id) from one_page where id in (8191, 8192, 49999)      # 66382 # 0 0 32768
          select sum(v) from paged where id in (150, 151, 999)             # 1300  # 0 0 800
          select sum(v) from unindexed where id in (150, 151, 999)         # 1300  # 0 0 800
          """)
  void skipsWhatCannotMatch(String sql, String answer, String filesGroupsRows) throws Exception {
    try (TestDatabase db = DuckParquet.open(SIEVE + "sieve.threads=1;", directory)) {
      assertEquals(answer + " " + filesGroupsRows, answerAndSkipped(db, sql));
    }
  }

  @Test
  void aVeryLongListSkipsByItsEnds() throws Exception {
    String list =
        LongStream.range(0, 20_000)
            .mapToObj(i -> "" + (14_336 + 2 * i))
            .collect(Collectors.joining(","));
    try (TestDatabase db = DuckParquet.open(SIEVE + "sieve.threads=1;", directory)) {
      assertEquals(
          "1024 0 7 14336",
          answerAndSkipped(db, "select count(*) from t where id in (" + list + ")"));
    }
  }

  @Test
  void arrowsBatchesAreSkippedByTheirBounds(@TempDir Path own) throws Exception {
    HeapTable ids = onHeap(ParquetTable.of(directory.resolve("one_page.parquet")));
    ArrowTables.DEFAULT.withBatchRows(GROUP).write(ids, own.resolve("t.arrow"));
    try (TestDatabase db = TestDatabase.of(SIEVE, own)) {
      String sql = "select count(*) from t where id in (5, 6, 16000)";
      assertEquals("3 0 0 45904", answerAndSkipped(db, sql));
      assertEquals("3 0 23 45904", answerAndSkipped(db, sql));
    }
  }

  /** {@code -Drounds=n} makes it long. */
  @Test
  void anyConditionGivesTheRowsThatAHeapTableDoes(@TempDir Path own) throws Exception {
    ParquetTable parquet = ParquetTable.of(directory.resolve("t.parquet"));
    HeapTable heap = onHeap(parquet);
    // One short Arrow file would be read whole.
    for (List<Object[]> rows : Lists.partition(heap.rows(), ROWS / 2)) {
      ArrowTables.DEFAULT
          .withBatchRows(1500)
          .write(HeapTable.of(heap::getRowType, rows), own.resolve(rows.get(0)[0] + ".arrow"));
    }
    Table arrow = ArrowTable.ofFile(own);
    Random random = new Random(Integer.getInteger("seed", 1));
    try (TestDatabase db = TestDatabase.of(SIEVE, Map.of("h", heap, "p", parquet, "a", arrow))) {
      for (int round = Integer.getInteger("rounds", 40); round > 0; round--) {
        List<Object> parameters = new ArrayList<>();
        String where = " where " + condition(random, 2, heap, parameters);
        List<String> expected =
            db.rows("select count(*), sum(id) from h" + where, parameters.toArray());
        for (String table : List.of("p", "a")) {
          String sql = "select count(*), sum(id) from " + table + where;
          assertEquals(expected, db.rows(sql, parameters.toArray()), sql + parameters);
        }
      }
    }
  }

  @Test
  void statisticsThatMayBeWrongAreNotUsed(@TempDir Path own) throws Exception {
    byte[] a = "a".getBytes(UTF_8);
    byte[] accented = "é".getBytes(UTF_8);
    SchemaElement text = element("c", Type.BYTE_ARRAY).setConverted_type(ConvertedType.UTF8);
    Map<String, RawParquet> files =
        Map.of(
            "c = 'a'", // Old writers compared signed bytes.
            new RawParquet().column(text, new Statistics().setMin(accented).setMax(accented), a),
            "c > 7",
            new RawParquet()
                .column(
                    element("c", Type.INT64).setConverted_type(ConvertedType.UINT_64),
                    new Statistics().setMin(plain(1L)).setMax(plain(5L)),
                    plain(-1L)),
            "c = 'aé'", // The greatest value is cut short.
            new RawParquet().column(text, bounds(a, a), Bytes.concat(a, accented)),
            "c < 0", // NaN came first.
            new RawParquet()
                .column(
                    element("c", Type.DOUBLE),
                    bounds(plain(Double.NaN), plain(Double.NaN)),
                    plain(-1.0)),
            "c <> 1",
            new RawParquet()
                .column(
                    element("c", Type.DOUBLE), bounds(plain(1.0), plain(1.0)), plain(Double.NaN)),
            "c >= 0",
            new RawParquet()
                .column(element("c", Type.DOUBLE), bounds(plain(-0.0), plain(-0.0)), plain(0.0)),
            "c = 9", // The file gives no order for its statistics.
            new RawParquet()
                .column(element("c", Type.INT64), bounds(plain(1L), plain(1L)), plain(9L)));
    for (Map.Entry<String, RawParquet> file : files.entrySet()) {
      Path path = Files.createTempFile(own, "t", ".parquet");
      file.getValue()
          .write(path, footer -> footer.setColumn_ordersIsSet(!file.getKey().equals("c = 9")));
      try (TestDatabase db = TestDatabase.of(SIEVE, Map.of("t", ParquetTable.of(path)))) {
        assertEquals(
            List.of("1"), db.rows("select count(*) from t where " + file.getKey()), file.getKey());
      }
    }
  }

  private static Statistics bounds(byte[] least, byte[] greatest) {
    return new Statistics().setMin_value(least).setMax_value(greatest);
  }

  private static HeapTable onHeap(ScannableTable table) {
    return HeapTable.of(table::getRowType, table.scan(DataContexts.EMPTY).toList());
  }

  private static String answerAndSkipped(TestDatabase db, String sql) throws SQLException {
    List<QueryProfile> profiles = new ArrayList<>();
    db.connection().unwrap(SieveConnection.class).addListener(profiles::add);
    String answer = (sql.contains("?") ? db.rows(sql, 7) : db.rows(sql)).get(0);
    SkipFigures skipped =
        Streams.stream(Traverser.forTree(NodeProfile::inputs).breadthFirst(profiles.get(0).plan()))
            .map(node -> node.figures() == null ? null : node.figures().skipped())
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(new SkipFigures(0, 0, 0));
    return "%s %d %d %d".formatted(answer, skipped.files(), skipped.groups(), skipped.rows());
  }

  private static String condition(
      Random random, int depth, HeapTable heap, List<Object> parameters) {
    if (depth > 0 && random.nextInt(3) > 0) {
      String left = condition(random, depth - 1, heap, parameters);
      return switch (random.nextInt(6)) {
        case 0 -> "not (" + left + ")";
        case 1 -> "((" + left + ") is " + (random.nextBoolean() ? "not true)" : "false)");
        case 2, 3 -> "(" + left + " or " + condition(random, depth - 1, heap, parameters) + ")";
        default -> "(" + left + " and " + condition(random, depth - 1, heap, parameters) + ")";
      };
    }
    List<String> names = List.of("id", "k", "x", "price", "s", "dt", "b", "few", "scattered");
    int column = random.nextInt(names.size());
    Supplier<String> value =
        () -> {
          // The first and the last row of a group hold its bounds.
          int row = random.nextBoolean() ? random.nextInt(ROWS) : random.nextInt(1, 8) * GROUP;
          Object held = heap.rows().get(Math.max(0, row - random.nextInt(2)))[column];
          if (column == 5) {
            return "date '" + LocalDate.ofEpochDay((Integer) held) + "'";
          } else if (held instanceof Number
              && held.hashCode() % 2 == 0
              && !held.equals(Double.NaN)) {
            return held.toString();
          }
          parameters.add(held);
          return "?";
        };
    String name = names.get(column);
    return switch (random.nextInt(6)) {
      case 0 -> name + (random.nextBoolean() ? " is null" : " is not null");
      case 1 -> "%s in (%s, %s, %s)".formatted(name, value.get(), value.get(), value.get());
      default ->
          name
              + List.of(" = ", " <> ", " < ", " <= ", " > ", " >= ").get(random.nextInt(6))
              + value.get();
    };
  }
}
