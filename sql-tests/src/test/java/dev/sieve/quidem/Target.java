package dev.sieve.quidem;

import dev.sieve.data.ArrowTables;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.function.Consumer;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.schema.SchemaPlus;

/** A driver, and the form in which it gets the scripts' tables. */
enum Target {
  STOCK("jdbc:calcite:", ScriptTables::addValues),
  VALUES("jdbc:sieve:", ScriptTables::addValues),
  HEAP("jdbc:sieve:", ScriptTables::addHeap),
  ARROW("jdbc:sieve:", schema -> ScriptTables.addArrow(schema, ArrowTables.DEFAULT)),
  /** Batches of two rows give both threads work. */
  ARROW_TWO_THREADS(
      "jdbc:sieve:sieve.threads=2",
      schema ->
          ScriptTables.addArrow(schema, ArrowTables.DEFAULT.withBatchRows(2).withDictionaries())),
  PARQUET("jdbc:sieve:", ScriptTables::addParquet);

  private final String url;

  @SuppressWarnings("ImmutableEnumChecker") // the functions have no state
  private final Consumer<SchemaPlus> tables;

  Target(String url, Consumer<SchemaPlus> tables) {
    this.url = url;
    this.tables = tables;
  }

  Connection connect() throws SQLException {
    Connection connection = DriverManager.getConnection(url);
    tables.accept(connection.unwrap(CalciteConnection.class).getRootSchema());
    return connection;
  }

  /** Over VALUES the planner can work a predicate out itself, which leaves no node to assert. */
  boolean hasSieveNodes() {
    return this != STOCK && this != VALUES;
  }
}
