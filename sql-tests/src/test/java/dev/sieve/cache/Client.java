package dev.sieve.cache;

import static dev.sieve.embedding.Jdbc.rows;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sieve.jdbc.SieveConnection;
import dev.sieve.profile.QueryProfile;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.Table;

/** A connection that knows whether its last plan came from the cache. */
final class Client implements AutoCloseable {
  final CalciteConnection connection;
  private QueryProfile last;

  Client(String properties) throws SQLException {
    this(DriverManager.getConnection("jdbc:sieve:" + properties));
  }

  Client(Connection opened) throws SQLException {
    connection = opened.unwrap(CalciteConnection.class);
    connection.unwrap(SieveConnection.class).addListener(profile -> last = profile);
  }

  Client with(String name, Table table) {
    root().add(name, table);
    return this;
  }

  SchemaPlus root() {
    return connection.getRootSchema();
  }

  QueryProfile last() {
    return last;
  }

  void plans(String sql, String... expected) throws SQLException {
    run(sql, false, expected);
  }

  void hits(String sql, String... expected) throws SQLException {
    run(sql, true, expected);
  }

  private void run(String sql, boolean cached, String... expected) throws SQLException {
    assertEquals(List.of(expected), rows(connection, sql));
    assertEquals(cached, last.planCached(), "whether the plan was cached");
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
