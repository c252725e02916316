package dev.sieve.arrow;

import static dev.sieve.arrow.TestDatabase.SIEVE;
import static dev.sieve.arrow.TestDatabase.STOCK;
import static dev.sieve.arrow.TestDatabase.TWO_THREADS;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.collect.Lists;
import dev.sieve.data.HeapTable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.calcite.sql.type.SqlTypeName;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A host's own storage: what it is told, and how its splits are read. */
class ArrowStorageTest {
  private static final int SPLITS = 20;
  private static final int SPLIT_ROWS = 300;
  private static final ArrowType BIGINT = new ArrowType.Int(64, true);

  private final BufferAllocator allocator = new RootAllocator();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final AtomicInteger opened = new AtomicInteger();
  private final AtomicInteger closed = new AtomicInteger();

  @AfterEach
  void everyReaderIsClosed() {
    assertEquals(opened.get(), closed.get());
    allocator.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          select sum(twice) from t where id in (1, 5999)     # 12000 # 2  # [id, twice] id [[1..1], [5999..5999]]
          select count(*) from t where id > ? and id < 301   # 293   # 2  # [id] id [[8..300]]
          select max(twice) from t where id in (select k from few) # 8 # 1 # [id, twice] id [[3..3], [4..4]]
          select count(*) from t where mod(id, 2) = 0        # 3000  # 20 # [id]
          select count(*) from t                             # 6000  # 20 # []
          """)
  void isToldTheColumnsAndTheConditions(String sql, String answer, int splits, String request)
      throws SQLException {
    try (TestDatabase db = open(TWO_THREADS)) {
      assertEquals(List.of(answer), sql.contains("?") ? db.rows(sql, 7) : db.rows(sql));
    }
    assertEquals(List.of(request), requests);
    assertEquals(splits, opened.get());
  }

  @ParameterizedTest
  @ValueSource(strings = {STOCK, SIEVE, TWO_THREADS})
  void rowsComeInTheOrderOfTheSplits(String url) throws SQLException {
    try (TestDatabase db = open(url)) {
      assertEquals(
          IntStream.range(0, SPLITS * SPLIT_ROWS / 3).mapToObj(i -> "" + 6 * i).toList(),
          db.rows("select twice from t where mod(id, 3) = 0"));
      assertEquals(List.of("0"), db.rows("select id from t limit 1"));
      db.assertFails("select count(*) from t where 1 / (id - 4000) > 0", "zero");
    }
  }

  @Test
  void aTimeIsGivenInItsColumnsUnit() throws SQLException {
    ArrowType micros = new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
    Numbers storage = new Numbers(new Schema(List.of(Field.nullable("ts", micros))), 0);
    try (TestDatabase db = TestDatabase.of(SIEVE, Map.of("t", ArrowTable.of(storage)))) {
      db.rows(
          "select * from t where ts > timestamp '1970-01-01 00:00:00.000002'"
              + " and ts < timestamp '1970-01-01 00:00:01'");
    }
    assertEquals(List.of("[ts] ts [[3..999999]]"), requests);
  }

  private TestDatabase open(String url) throws SQLException {
    Schema schema =
        new Schema(List.of(Field.nullable("id", BIGINT), Field.nullable("twice", BIGINT)));
    HeapTable few =
        HeapTable.of(
            types -> types.builder().add("k", SqlTypeName.BIGINT).build(),
            List.of(new Object[] {3L}, new Object[] {4L}));
    return TestDatabase.of(
        url, Map.of("t", ArrowTable.of(new Numbers(schema, SPLITS)), "few", few));
  }

  private final class Numbers implements ArrowStorage {
    private final Schema schema;
    private final int splits;

    Numbers(Schema schema, int splits) {
      this.schema = schema;
      this.splits = splits;
    }

    @Override
    public Schema schema() {
      return schema;
    }

    @Override
    public OptionalLong rowCount() {
      return OptionalLong.of((long) splits * SPLIT_ROWS);
    }

    @Override
    public Iterable<Split> splits(List<String> columns, List<ColumnCondition> conditions) {
      requests.add(
          columns
              + conditions.stream()
                  .map(each -> " " + each.column() + " " + each.ranges())
                  .collect(Collectors.joining()));
      return LongStream.range(0, splits)
          .map(split -> split * SPLIT_ROWS)
          .filter(
              first ->
                  conditions.stream()
                      .allMatch(c -> c.mayMatch(first, first + SPLIT_ROWS - 1, false)))
          .<Split>mapToObj(first -> () -> new Reader(Lists.reverse(columns), first))
          .toList();
    }
  }

  /** Gives only the needed columns, in three batches that reuse their vectors. */
  private final class Reader extends ArrowReader {
    private final List<String> columns;
    private final long end;
    private long next;

    Reader(List<String> columns, long first) {
      super(ArrowStorageTest.this.allocator);
      this.columns = columns;
      this.next = first;
      this.end = first + SPLIT_ROWS;
      opened.incrementAndGet();
    }

    @Override
    public boolean loadNextBatch() throws IOException {
      VectorSchemaRoot root = getVectorSchemaRoot();
      int rows = (int) Math.min(SPLIT_ROWS / 3, end - next);
      for (int row = 0; row < rows; row++, next++) {
        for (String column : columns) {
          ((BaseIntVector) root.getVector(column))
              .setWithPossibleTruncate(row, column.equals("id") ? next : 2 * next);
        }
      }
      root.setRowCount(rows);
      return rows > 0;
    }

    @Override
    public long bytesRead() {
      return 0;
    }

    @Override
    protected void closeReadSource() {
      closed.incrementAndGet();
    }

    @Override
    protected Schema readSchema() {
      return new Schema(Lists.transform(columns, name -> Field.nullable(name, BIGINT)));
    }
  }
}
