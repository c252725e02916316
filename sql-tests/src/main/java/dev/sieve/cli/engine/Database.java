package dev.sieve.cli.engine;

import dev.sieve.data.DuckDbTables;
import java.io.Serializable;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;

/** How to open a connection, in a form that can be sent to another JVM. */
@FunctionalInterface
public interface Database extends Serializable {
  Connection connect() throws SQLException;

  /** Stock Calcite, which is not given the {@code sieve.*} properties. */
  static Database stock(Properties properties) {
    Properties own = new Properties();
    own.putAll(properties);
    own.keySet().removeIf(name -> name.toString().startsWith("sieve."));
    return () -> DriverManager.getConnection("jdbc:calcite:", own);
  }

  static Database sieve(Properties properties) {
    return () -> DriverManager.getConnection("jdbc:sieve:", properties);
  }

  static Database duckDb(Path file) {
    String name = file.toString();
    return () -> DuckDbTables.open(Path.of(name), 1);
  }
}
