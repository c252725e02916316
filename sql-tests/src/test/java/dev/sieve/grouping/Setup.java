package dev.sieve.grouping;

import dev.sieve.data.ArrowTables;
import dev.sieve.data.HeapTable;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.schema.Table;

/** The ways in which one grouping can run. All must give the same answer. */
enum Setup {
  ROWS(""),
  ARROW(""),
  DICTIONARIES_ON_TWO_THREADS("sieve.threads=2;sieve.batchSize=64"),
  SPILLED_ROWS("sieve.memoryLimit=1k;sieve.batchSize=8"),
  SPILLED_ARROW_ON_TWO_THREADS("sieve.memoryLimit=1k;sieve.batchSize=8;sieve.threads=2"),
  CALCITES_OPERATORS("sieve.aggregates=false");

  private final String properties;

  Setup(String properties) {
    this.properties = properties;
  }

  /** A connection on which the table is {@code T}. */
  Connection open(HeapTable table) throws SQLException {
    ArrowTables arrow = ArrowTables.DEFAULT.withBatchRows(100);
    return connect(
        properties,
        switch (this) {
          case ROWS, SPILLED_ROWS, CALCITES_OPERATORS -> table;
          case ARROW, SPILLED_ARROW_ON_TWO_THREADS -> arrow.inMemory(table);
          case DICTIONARIES_ON_TWO_THREADS -> arrow.withDictionaries().inMemory(table);
        });
  }

  static Connection connect(String properties, Table table) throws SQLException {
    Connection connection = DriverManager.getConnection("jdbc:sieve:" + properties);
    connection.unwrap(CalciteConnection.class).getRootSchema().add("T", table);
    return connection;
  }
}
