package dev.sieve.bench.sql;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import dev.sieve.arrow.ArrowTable;
import dev.sieve.data.ArrowTables;
import dev.sieve.data.DuckDbTables;
import dev.sieve.data.HeapTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;
import org.apache.calcite.adapter.enumerable.EnumerableRules;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.runtime.Hook;
import org.apache.calcite.schema.Table;

/** The engines that the benchmark compares. */
enum Engine {
  STOCK("Stock", "jdbc:calcite:"),
  /** Stock with its newer decorrelator, and without the merge join rule. */
  TUNED_STOCK("Tuned stock", "jdbc:calcite:topDownGeneralDecorrelationEnabled=true"),
  DUCKDB("DuckDB", ""),
  ROWS("Sieve, rows", "jdbc:sieve:"),
  ARROW("Sieve, Arrow", "jdbc:sieve:"),
  ARROW_TWO_THREADS("Sieve, Arrow, 2 threads", "jdbc:sieve:sieve.threads=2"),
  ROWS_WITHOUT_PREFILTER("Sieve, rows, no prefilter", "jdbc:sieve:sieve.prefilter=false"),
  ARROW_WITHOUT_PREFILTER("Sieve, Arrow, no prefilter", "jdbc:sieve:sieve.prefilter=false");

  static final ImmutableList<Engine> MAIN =
      ImmutableList.of(STOCK, TUNED_STOCK, DUCKDB, ROWS, ARROW, ARROW_TWO_THREADS);

  private final String label;
  private final String url;

  Engine(String label, String url) {
    this.label = label;
    this.url = url;
  }

  String label() {
    return label;
  }

  boolean readsArrow() {
    return this == ARROW || this == ARROW_TWO_THREADS || this == ARROW_WITHOUT_PREFILTER;
  }

  /** Connects to the Arrow files of the tables, which are written if they are not there. */
  Connection open(Map<String, HeapTable> tables, Path arrowFiles) throws SQLException, IOException {
    if (!Files.exists(arrowFiles)) {
      ArrowTables.DEFAULT.writeAll(tables, arrowFiles);
    }
    return connect(
        Maps.toMap(
            tables.keySet(), name -> ArrowTable.ofFile(arrowFiles.resolve(name + ".arrow"))));
  }

  /** Connects to the rows of the tables. */
  Connection open(Map<String, HeapTable> tables) throws SQLException {
    return this == DUCKDB ? DuckDbTables.open(tables) : connect(tables);
  }

  private Connection connect(Map<String, ? extends Table> tables) throws SQLException {

    Properties caseInsensitive = new Properties();
    caseInsensitive.setProperty("caseSensitive", "false");
    Connection connection = DriverManager.getConnection(url, caseInsensitive);
    tables.forEach(connection.unwrap(CalciteConnection.class).getRootSchema()::add);
    return connection;
  }

  PreparedStatement prepare(Connection connection, String sql) throws SQLException {
    if (this != TUNED_STOCK) {
      return connection.prepareStatement(sql);
    }
    Consumer<RelOptPlanner> tune =
        planner -> planner.removeRule(EnumerableRules.ENUMERABLE_MERGE_JOIN_RULE);
    Hook.Closeable hook = Hook.PLANNER.addThread(tune);
    try (hook) {
      return connection.prepareStatement(sql);
    }
  }
}
