package dev.sieve.arrow;

import static dev.sieve.arrow.TestDatabase.SIEVE;
import static dev.sieve.arrow.TestDatabase.STOCK;
import static dev.sieve.arrow.TestDatabase.TWO_THREADS;
import static dev.sieve.arrow.TestDatabase.assertMentions;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.calcite.sql.type.SqlTypeName;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A host's vectors and readers: who owns them, and that a query leaves nothing behind. */
class HostDataTest {
  private static final ArrowType INT = new ArrowType.Int(32, true);
  private static final int BATCH_ROWS = 1000;

  private final BufferAllocator allocator = new RootAllocator();
  private final AtomicInteger openReaders = new AtomicInteger();

  @AfterEach
  void closeAllocator() {
    allocator.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {STOCK, SIEVE, SIEVE + "sieve.batchSize=3;"})
  void slicedRootsKeepTheirValuesAndNulls(String url) throws Exception {
    IntFunction<Object[]> column =
        every -> IntStream.range(0, 40).mapToObj(i -> i % every == 0 ? null : i).toArray();
    try (VectorSchemaRoot whole =
            RawColumn.root(
                allocator,
                RawColumn.of("k", INT, column.apply(3)),
                RawColumn.of("s", new ArrowType.Utf8(), column.apply(4)),
                RawColumn.of("v", new ArrowType.Utf8View(), column.apply(5)));
        VectorSchemaRoot odd = whole.slice(11, 11);
        VectorSchemaRoot none = whole.slice(5, 0);
        VectorSchemaRoot aligned = whole.slice(32, 3);
        TestDatabase db =
            TestDatabase.of(url, Map.of("t", ArrowTable.ofRoots(List.of(odd, none, aligned))))) {
      assertEquals(
          List.of("null|null|12", "null|15|null", "null|18|18", "null|21|21", "null|33|33"),
          db.rows("select * from t where k is null"));
      assertEquals(
          List.of("11", "13", "14", "17", "null", "19", "null", "null", "34"),
          db.rows("select k from t where s = v"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {STOCK, SIEVE, TWO_THREADS})
  void rootsStayTheHosts(String url) throws Exception {
    VectorSchemaRoot root =
        RawColumn.root(
            allocator, RawColumn.of("k", INT, IntStream.range(0, 100_000).boxed().toArray()));
    try (TestDatabase db = TestDatabase.of(url, Map.of("t", ArrowTable.ofRoots(List.of(root))))) {
      try (root) {
        assertEquals(List.of("99999"), db.rows("select max(k) from t"));
        readOneRow(db, "select k from t where k > 5");
        assertThrows(SQLException.class, () -> db.rows("select sum(1 / (k - 70000)) from t"));
        assertEquals(5, ((IntVector) root.getVector(0)).get(5));
      }
      assertNothingIsLeft();
      db.assertFails("select max(k) from t", "\"k\"", "closed");
    }
  }

  @Test
  void aScanKeepsVectorsAliveThatTheHostClosesTooEarly() throws Exception {
    VectorSchemaRoot root = RawColumn.root(allocator, RawColumn.of("k", INT, 1, 2));
    try (TestDatabase db = TestDatabase.of(SIEVE, Map.of("t", ArrowTable.ofRoots(List.of(root))));
        Statement statement = db.connection().createStatement();
        ResultSet rows = statement.executeQuery("select k from t")) {
      assertTrue(rows.next());
      root.close();
      assertTrue(allocator.getAllocatedMemory() > 0);
      assertTrue(rows.next());
      assertEquals(2, rows.getInt(1));
    }
    assertNothingIsLeft();
  }

  @Test
  void rootsMustAgreeInSchema() {
    try (VectorSchemaRoot a = RawColumn.root(allocator, RawColumn.of("a", INT, 1));
        VectorSchemaRoot b = RawColumn.root(allocator, RawColumn.of("b", INT, 1))) {
      assertMentions(
          assertThrows(IllegalArgumentException.class, () -> ArrowTable.ofRoots(List.of(a, b))),
          "differ in schema");
    }
  }

  @Test
  void aDeclaredRowTypeMustDescribeTheValues() throws Exception {
    ArrowTable table = counting(1, -1);
    Map<String, ArrowTable> tables =
        Map.of(
            "good",
            table.withRowType(
                types -> types.builder().add("n", SqlTypeName.INTEGER).nullable(true).build()),
            "bad",
            table.withRowType(
                types -> types.builder().add("n", SqlTypeName.BIGINT).nullable(true).build()));
    try (TestDatabase db = TestDatabase.of(SIEVE, tables)) {
      assertEquals(List.of("999"), db.rows("select max(n) from good"));
      db.assertFails("select * from bad", "BIGINT", "does not describe");
    }
  }

  @Test
  void aReadersRowCountIsTheHostsToGive() {
    assertNull(counting(1, -1).getStatistic().getRowCount());
    assertEquals(42, counting(1, -1).withRowCount(42).getStatistic().getRowCount());
  }

  @ParameterizedTest
  @ValueSource(strings = {STOCK, SIEVE, TWO_THREADS})
  void readersAreClosedOnEveryPath(String url) throws Exception {
    Map<String, ArrowTable> tables =
        Map.of("t", counting(50, -1), "failing", counting(50, 20), "endless", counting(-1, -1));
    try (TestDatabase db = TestDatabase.of(url, tables)) {
      assertEquals(
          IntStream.range(0, 50 * BATCH_ROWS).mapToObj(String::valueOf).toList(),
          db.rows("select k from t"));
      assertNothingIsLeft();
      assertEquals(List.of("50000"), db.rows("select count(*) from t a join t b on a.k = b.k"));
      assertNothingIsLeft();
      readOneRow(db, "select k from endless");
      assertNothingIsLeft();
      assertEquals(List.of("7"), db.rows("select k from endless where k > 6 limit 1"));
      assertNothingIsLeft();
      db.assertFails("select count(*) from failing", "ArrowReader", "the wire broke");
      assertNothingIsLeft();
      db.assertFails(
          "select k from t where k in (select k from failing) order by 1", "the wire broke");
      assertNothingIsLeft();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {SIEVE, TWO_THREADS})
  void cancellingStopsAndClosesAScan(String url) throws Exception {
    try (TestDatabase db = TestDatabase.of(url, Map.of("endless", counting(-1, -1)));
        Statement statement = db.connection().createStatement();
        ResultSet rows = statement.executeQuery("select k from endless")) {
      assertTrue(rows.next());
      statement.cancel();
      assertMentions(assertThrows(SQLException.class, rows::next), "cancel");
    }
    assertNothingIsLeft();
  }

  @ParameterizedTest
  @ValueSource(strings = {SIEVE, TWO_THREADS})
  void anErrorAboveTheScanClosesIt(String url) throws Exception {
    try (TestDatabase db = TestDatabase.of(url, Map.of("t", counting(50, -1)))) {
      db.assertFails("select count(*) from t where 1 / (k - 7000) > 0", "zero");
      assertNothingIsLeft();
      db.assertFails("select count(*) from t group by 1 / (k - 7000)", "zero");
      assertNothingIsLeft();
    }
  }

  private void assertNothingIsLeft() throws InterruptedException {
    assertEquals(0, openReaders.get());
    assertEquals(0, allocator.getAllocatedMemory());
    ArrowExecutionTest.assertWorkersEnd();
  }

  private static void readOneRow(TestDatabase db, String sql) throws SQLException {
    try (Statement statement = db.connection().createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      assertTrue(rows.next());
    }
  }

  private ArrowTable counting(int batches, int failAt) {
    return ArrowTable.ofReaders(() -> new CountingReader(batches, failAt));
  }

  /** Counts from zero, and overwrites one buffer with each record batch. */
  private final class CountingReader extends ArrowReader {
    private final int batches;
    private final int failAt;
    private int loaded;

    CountingReader(int batches, int failAt) {
      super(HostDataTest.this.allocator);
      this.batches = batches;
      this.failAt = failAt;
      openReaders.incrementAndGet();
    }

    @Override
    public boolean loadNextBatch() throws IOException {
      if (loaded == failAt) {
        throw new IOException("the wire broke");
      }
      if (loaded == batches) {
        return false;
      }
      VectorSchemaRoot root = getVectorSchemaRoot();
      for (int i = 0; i < BATCH_ROWS; i++) {
        ((IntVector) root.getVector(0)).setSafe(i, loaded * BATCH_ROWS + i);
      }
      root.setRowCount(BATCH_ROWS);
      loaded++;
      return true;
    }

    @Override
    public long bytesRead() {
      return 0;
    }

    @Override
    protected void closeReadSource() {
      openReaders.decrementAndGet();
    }

    @Override
    protected Schema readSchema() {
      return new Schema(List.of(Field.nullable("k", INT)));
    }
  }
}
