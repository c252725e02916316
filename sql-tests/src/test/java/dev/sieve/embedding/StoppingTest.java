package dev.sieve.embedding;

import static dev.sieve.embedding.Jdbc.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sieve.data.ArrowTables;
import dev.sieve.data.HeapTable;
import dev.sieve.runtime.Settings;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.calcite.schema.Table;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Promptness is counted in rows that are read after the signal, and not in time. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StoppingTest {
  private static final long SIGNAL_AT = 5_000;
  private static final long FEW_ROWS = 2 * Settings.MAX_BATCH_SIZE;

  /** The signal comes long before this gets past its build. */
  private static final String BUILD = "select x.k from big x join big y on x.k = y.k";

  /** The probe finds a few rows at once, and then no more. */
  private static final String PROBE = "select e.k from big e join small s on e.k = s.k";

  private static final String HEALTHY = "select count(*) from small x join small y on x.k = y.k";

  private final Numbers big = new Numbers(3_000_000);
  private final Numbers small = new Numbers(10);
  private final Sink sink = new Sink();
  private final Connection connection;
  private final Statement statement;

  StoppingTest() throws SQLException {
    connection = Jdbc.sieve("", Map.of("BIG", big, "SMALL", small, "SINK", sink));
    statement = connection.createStatement();
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        BUILD,
        PROBE,
        "select count(*) from big where k in (select k from small)",
        "select v from small where v - 20 not in (select k from big)",
        "select v, count(*) from big where k in (1, 5, 9) group by v order by 2",
        "select k from big e where exists (select 1 from small s where s.k = e.k) or v < 0",
        "select v from small where k in (select max(k) from big group by mod(v, 7))",
        "select count(*) from small s join big b on s.k > b.k",
        "select v, (select max(b.v) from big b where b.k > s.k) from small s",
        "explain analyze " + PROBE
      })
  void cancelStopsAQuery(String sql) throws SQLException {
    atSignalFromAnotherThread(statement::cancel);
    assertStopped("cancel", () -> Jdbc.rows(statement.executeQuery(sql)));
  }

  @ParameterizedTest
  @ValueSource(strings = {BUILD, PROBE})
  void anInterruptStopsAQueryAndStaysSet(String sql) throws SQLException {
    atSignal(() -> Thread.currentThread().interrupt());
    assertStopped(
        "interrupt",
        () -> {
          try {
            Jdbc.rows(statement.executeQuery(sql));
          } finally {
            assertTrue(Thread.interrupted());
          }
        });
  }

  /** A worker that missed the interrupt would spend minutes on its one batch of the probe. */
  @Test
  void anInterruptReachesTheWorkers() throws SQLException {
    HeapTable ones =
        HeapTable.of(small::getRowType, Collections.nCopies(2_000_000, new Object[] {1L, 1L}));
    Map<String, Table> tables = Map.of("T", ArrowTables.DEFAULT.inMemory(ones));
    try (Connection parallel = Jdbc.sieve("sieve.threads=2;sieve.batchSize=8192", tables);
        PreparedStatement join =
            parallel.prepareStatement(
                "select count(*) from t a join t b on a.k = b.k and a.v + b.v < 0")) {
      CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS)
          .execute(Thread.currentThread()::interrupt);
      SQLException e = assertThrows(SQLException.class, join::executeQuery);
      assertTrue(Thread.interrupted());
      assertContains(e.getMessage(), "interrupted");
    }
  }

  @Test
  void anInterruptThatAnInputSeesFirstIsReportedAlike() throws SQLException {
    atSignal(
        () -> {
          throw new IllegalStateException(new InterruptedException());
        });
    SQLException e =
        assertThrows(SQLException.class, () -> Jdbc.rows(statement.executeQuery(PROBE)));
    assertTrue(Thread.interrupted());
    assertContains(e.getMessage(), "interrupted");
    assertUsable();
  }

  @ParameterizedTest
  @ValueSource(strings = {BUILD, PROBE})
  void theTimeoutStopsAQuery(String sql) throws SQLException {
    atSignal(() -> Uninterruptibles.sleepUninterruptibly(1100, TimeUnit.MILLISECONDS));
    statement.setQueryTimeout(1);
    SQLException e = assertStopped("timeout", () -> Jdbc.rows(statement.executeQuery(sql)));
    assertEquals(SQLTimeoutException.class, e.getClass());
  }

  @Test
  void aSlowInputIsStoppedBeforeItFillsABatch() {
    big.beforeRow(
        row -> {
          LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
          if (row == 3) {
            run(statement::cancel);
          }
        });
    assertThrows(SQLException.class, () -> Jdbc.rows(statement.executeQuery(PROBE)));
    assertTrue(big.rowsRead() < 50, () -> big.rowsRead() + " rows read");
  }

  @Test
  void cancelStopsPreparedDmlWhichHoldsTheStatementsMonitor() throws SQLException {
    try (PreparedStatement insert = connection.prepareStatement("insert into sink " + BUILD)) {
      atSignalFromAnotherThread(insert::cancel);
      assertStopped("cancel", insert::executeUpdate);
    }
    assertEquals(List.of(), sink.rows);
  }

  @Test
  void anInputThatEndsEarlyOnCancelChangesNoData() throws SQLException {
    atSignal(
        () -> {
          run(statement::cancel);
          big.endNow();
        });
    assertStopped(
        "cancel",
        () ->
            statement.executeUpdate(
                "insert into sink select v from small where v + 9000 not in (select k from big)"));
    assertEquals(List.of(), sink.rows);
  }

  @Test
  void cancelStopsABatch() throws SQLException {
    statement.addBatch("insert into sink " + BUILD);
    atSignalFromAnotherThread(statement::cancel);
    assertStopped("cancel", statement::executeBatch);
  }

  @Test
  void aCancelledPreparedStatementRunsAgain() throws SQLException {
    try (PreparedStatement prepared = connection.prepareStatement(HEALTHY)) {
      ResultSet first = prepared.executeQuery();
      prepared.cancel();
      assertThrows(SQLException.class, first::next);
      assertEquals(List.of("10"), Jdbc.rows(prepared.executeQuery()));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {BUILD, PROBE})
  void closingTheStatementFromAnotherThreadStopsIt(String sql) throws SQLException {
    Statement doomed = connection.createStatement();
    atSignalFromAnotherThread(doomed::close);
    assertStopped("cancel", () -> Jdbc.rows(doomed.executeQuery(sql)));
  }

  @Test
  void closingTheConnectionClosesInputs() throws SQLException {
    assertTrue(statement.executeQuery(PROBE).next());
    assertEquals(1, big.stillOpen());
    connection.close();
    assertEquals(0, big.stillOpen());
  }

  @Test
  void closingEarlyClosesInputs() throws SQLException {
    statement.executeQuery(PROBE).close();
    assertEquals(3, Jdbc.rows(statement.executeQuery(PROBE + " limit 3")).size());
    statement.setMaxRows(2);
    assertEquals(2, Jdbc.rows(statement.executeQuery(PROBE)).size());
    assertEquals(3, big.opened());
    assertEquals(0, big.stillOpen() + small.stillOpen());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select sum(1 / (k - 5)) over (order by k) from (" + PROBE + " limit 8)",
        "select 1 / (k - 5) from (" + PROBE + " union all select k from small)",
        "select k, max(1 / (k - 5)) from (" + PROBE + ") group by k"
      })
  void aFailureAboveSieveClosesInputs(String sql) {
    Exception e = assertThrows(Exception.class, () -> Jdbc.rows(statement.executeQuery(sql)));
    assertEquals(ArithmeticException.class, Throwables.getRootCause(e).getClass());
    assertEquals(1, big.opened());
    assertEquals(0, big.stillOpen() + small.stillOpen());
  }

  @Test
  void aFailedResultNeverLooksFinished() throws SQLException {
    atSignal(
        () -> {
          throw new IllegalStateException("disk");
        });
    ResultSet result = statement.executeQuery(PROBE);
    assertThrows(IllegalStateException.class, () -> Jdbc.rows(result));
    assertThrows(SQLException.class, result::next);
    assertUsable();
  }

  private SQLException assertStopped(String word, Action query) throws SQLException {
    SQLException e = assertThrows(SQLException.class, query::run);
    assertContains(e.getMessage(), word);
    assertEquals("57014", e.getSQLState());
    assertTrue(big.rowsRead() < 2 * SIGNAL_AT + FEW_ROWS, () -> big.rowsRead() + " read");
    assertUsable();
    return e;
  }

  private void assertUsable() throws SQLException {
    assertTrue(big.opened() > 0);
    assertEquals(0, big.stillOpen() + small.stillOpen());
    assertEquals(List.of("10"), Jdbc.rows(statement.executeQuery(HEALTHY)));
  }

  private void atSignal(Runnable signal) {
    big.beforeRow(
        row -> {
          if (row == SIGNAL_AT) {
            signal.run();
          }
        });
  }

  /** The query waits for the signal to be given, which therefore must not wait for the query. */
  private void atSignalFromAnotherThread(Action signal) {
    atSignal(() -> CompletableFuture.runAsync(() -> run(signal)).join());
  }

  private static void run(Action action) {
    try {
      action.run();
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  private interface Action {
    void run() throws SQLException;
  }
}
