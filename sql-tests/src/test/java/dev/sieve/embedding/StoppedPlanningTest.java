package dev.sieve.embedding;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.runtime.Hook;
import org.apache.calcite.tools.Program;
import org.apache.calcite.tools.Programs;
import org.apache.calcite.util.Holder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;

/** Calcite's own search for the order of this join would go on for hours. */
@Timeout(120)
class StoppedPlanningTest {
  private static final String CHAIN =
      IntStream.range(1, 14)
          .mapToObj(i -> " join t t%d on t%d.k = t%d.v".formatted(i, i, i - 1))
          .collect(Collectors.joining("", "select t0.k from t t0", " join u on u.k = t13.v"));

  private final Connection connection;
  private final Statement statement;

  StoppedPlanningTest() throws SQLException {
    connection =
        Jdbc.sieve("sieve.joinOrder=false", Map.of("T", new Numbers(10), "U", new Numbers(1000)));
    statement = connection.createStatement();
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @Test
  void byATimeout() throws SQLException {
    statement.setQueryTimeout(1);
    assertEquals(
        "57014",
        assertThrows(SQLTimeoutException.class, () -> statement.executeQuery(CHAIN)).getSQLState());
    statement.setQueryTimeout(0);
    assertEquals(List.of("10"), Jdbc.rows(statement.executeQuery("select count(*) from t")));
  }

  @Test
  void byACancel() {
    assertStopped(statement::cancel, () -> statement.executeQuery(CHAIN));
  }

  @Test
  void byClosingTheConnection() {
    assertStopped(connection::close, () -> connection.prepareStatement(CHAIN));
  }

  @Test
  void byAnInterrupt() {
    assertStopped(Thread.currentThread()::interrupt, () -> connection.prepareStatement(CHAIN));
    assertTrue(Thread.interrupted());
  }

  /** Gives the signal as Calcite's own program starts, after Sieve's last look before it. */
  private static void assertStopped(Executable signal, Executable planning) {
    Program signalling =
        (planner, rel, traits, views, lattices) -> {
          Assertions.assertDoesNotThrow(signal);
          return Programs.standard().run(planner, rel, traits, views, lattices);
        };
    Hook.Closeable hook =
        Hook.PROGRAM.addThread((Consumer<Holder<Program>>) holder -> holder.set(signalling));
    try (hook) {
      assertEquals("57014", assertThrows(SQLException.class, planning).getSQLState());
    }
  }
}
