package dev.sieve.embedding;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Preconditions;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What JDBC promises of the objects that a connection hands out. */
class JdbcObjectsTest {
  private static final String JOIN = "select n.v from n join small s on n.k = s.k";

  private final Numbers numbers = new Numbers(100);
  private final Connection connection;
  private final Statement statement;

  JdbcObjectsTest() throws SQLException {
    connection = Jdbc.sieve("", Map.of("N", numbers, "SMALL", new Numbers(10)));
    statement = connection.createStatement();
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @Test
  void everyObjectLeadsBackToTheCallersOwn() throws SQLException {
    ResultSet rows = statement.executeQuery(JOIN);
    assertSame(statement, rows.getStatement());
    assertSame(rows, statement.getResultSet());
    assertSame(rows, rows.unwrap(ResultSet.class));
    assertSame(connection, statement.getConnection());
    PreparedStatement prepared = connection.prepareStatement(JOIN);
    assertSame(prepared, prepared.executeQuery().getStatement());
    DatabaseMetaData metadata = connection.getMetaData();
    assertSame(connection, metadata.getConnection());
    assertSame(
        connection, metadata.getTables(null, null, "N", null).getStatement().getConnection());
    rows.close();
    assertThrows(SQLException.class, rows::getStatement);
  }

  @ParameterizedTest
  @ValueSource(strings = {JOIN, "select v from n"})
  void aCancelBetweenRowsHasItsState(String sql) throws SQLException {
    ResultSet rows = statement.executeQuery(sql);
    assertTrue(rows.next());
    rows.getStatement().cancel();
    assertEquals("57014", assertThrows(SQLException.class, rows::next).getSQLState());
    assertFalse(Jdbc.rows(statement.executeQuery(sql)).isEmpty());
  }

  @ParameterizedTest
  @ValueSource(strings = {"select v from n", "select v from n where k not in (50, 60, 70)"})
  void maxRowsAsksForNoFurtherRow(String sql) throws SQLException {
    statement.setMaxRows(3);
    PreparedStatement prepared = connection.prepareStatement(sql);
    prepared.setMaxRows(2);
    numbers.beforeRow(row -> assertTrue(row < 3));
    assertEquals(List.of("0", "1", "2"), Jdbc.rows(statement.executeQuery(sql)));
    assertEquals(List.of("0", "1"), Jdbc.rows(prepared.executeQuery()));
    numbers.beforeRow(row -> {});
    prepared.setMaxRows(0);
    assertTrue(Jdbc.rows(prepared.executeQuery()).size() > 90);
  }

  @Test
  void aRowDoesNotWaitForTheNext() throws SQLException {
    numbers.beforeRow(row -> Preconditions.checkState(row < 2, "broken"));
    ResultSet rows = statement.executeQuery("select v from n");
    assertTrue(rows.next());
    assertTrue(rows.next());
    assertEquals(1, rows.getLong(1));
    assertThrows(IllegalStateException.class, rows::next);
  }
}
