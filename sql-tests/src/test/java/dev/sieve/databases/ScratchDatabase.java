package dev.sieve.databases;

import dev.sieve.embedding.Jdbc;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import javax.sql.DataSource;
import org.apache.calcite.adapter.jdbc.JdbcSchema;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.commons.dbcp2.BasicDataSource;
import org.jspecify.annotations.Nullable;

/** A database that lasts until it is closed. */
public final class ScratchDatabase implements AutoCloseable {
  private final Engine engine;
  private final String url;
  private final @Nullable String schema;
  private final @Nullable String drop;
  private final Connection direct;
  private final BasicDataSource pool = new BasicDataSource();

  ScratchDatabase(Engine engine, String url, @Nullable String schema, @Nullable String drop)
      throws SQLException {
    this.engine = engine;
    this.url = url;
    this.schema = schema;
    this.drop = drop;
    this.direct = DriverManager.getConnection(url);
    pool.setUrl(url);
  }

  /** Opens Sieve with these databases as its schemas A and B. */
  public static Connection sieve(String properties, ScratchDatabase... databases)
      throws SQLException {
    Connection sieve = DriverManager.getConnection("jdbc:sieve:caseSensitive=false;" + properties);
    for (int i = 0; i < databases.length; i++) {
      databases[i].addTo(sieve, Character.toString('A' + i), databases[i].pool);
    }
    return sieve;
  }

  public Engine engine() {
    return engine;
  }

  String url() {
    return url;
  }

  Connection direct() {
    return direct;
  }

  void addTo(Connection sieve, String name, DataSource source) throws SQLException {
    SchemaPlus root = sieve.unwrap(CalciteConnection.class).getRootSchema();
    root.add(name, JdbcSchema.create(root, name, source, null, schema));
  }

  /** Runs statements in the database itself, each as {@link Engine#translate} has it. */
  public ScratchDatabase run(String... statements) throws SQLException {
    for (String sql : statements) {
      try (Statement statement = direct.createStatement()) {
        statement.execute(engine.translate(sql));
      }
    }
    return this;
  }

  /** The database's own rows, sorted, with {@code |} between columns. */
  public List<String> rows(String sql) throws SQLException {
    return Jdbc.rows(direct, sql);
  }

  @Override
  public void close() throws SQLException {
    try (direct) {
      pool.close();
      if (drop != null) {
        run(drop);
      }
    }
  }
}
