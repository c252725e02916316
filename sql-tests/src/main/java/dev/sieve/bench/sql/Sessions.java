package dev.sieve.bench.sql;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import dev.sieve.arrow.ArrowSchemaFactory;
import dev.sieve.cli.engine.Session;
import dev.sieve.data.DataCache;
import dev.sieve.data.DuckDbTables;
import dev.sieve.data.RowSchema;
import dev.sieve.parquet.ParquetSchemaFactory;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.schema.SchemaPlus;
import org.jspecify.annotations.Nullable;

/** Opens a suite's data on each engine, and closes it again. The engines on rows share the rows. */
final class Sessions implements AutoCloseable {
  private static final String SCHEMA = "DATA";
  private static final Pattern HELD_BYTES = Pattern.compile("build bytes = (\\d+)");
  private static final int SPILLED_SHARE = 10;

  private final Suite suite;
  private final Map<String, String> sieveProperties;
  private final Path arrowFolder;
  private final Path duckDbFile;
  private final @Nullable Path parquetFolder;
  private final RowSchema rows;
  private final Map<Contender, Session> shared = new EnumMap<>(Contender.class);
  private final List<Session> opened = new ArrayList<>();

  Sessions(Suite suite, DataCache cache, Map<String, String> sieveProperties) throws IOException {
    this.suite = suite;
    this.sieveProperties = sieveProperties;
    this.arrowFolder = cache.arrowFolder(suite.data());
    this.duckDbFile = cache.duckDbFile(suite.data());
    this.parquetFolder =
        Collections.disjoint(
                suite.contenders(), List.of(Contender.PARQUET, Contender.DUCKDB_PARQUET))
            ? null
            : cache.parquetFolder(suite.data());
    this.rows = new RowSchema(suite.data(), arrowFolder);
  }

  Session of(Contender contender) throws SQLException {
    Session session = shared.get(contender);
    if (session == null) {
      session = open(contender, Map.of());
      shared.put(contender, session);
    }
    return session;
  }

  /** The session for a workload, with its tables loaded, which must not count as planning. */
  Session of(Contender contender, Workload workload) throws SQLException {
    if (contender.isStock() || contender.kind() == Contender.Kind.ROWS) {
      Splitter.onPattern("\\W+").split(workload.sql().toLowerCase(Locale.ROOT)).forEach(rows::load);
    }
    if (contender != Contender.ARROW_SPILLED) {
      return of(contender);
    }
    long needed =
        HELD_BYTES
            .matcher(explain(of(Contender.ARROW), workload))
            .results()
            .mapToLong(match -> Long.parseLong(match.group(1)))
            .max()
            .orElseThrow(
                () -> new SQLException("EXPLAIN ANALYZE shows no memory to take a tenth of"));
    return open(
        contender, Map.of("sieve.memoryLimit", Long.toString(Math.max(1, needed / SPILLED_SHARE))));
  }

  static String explain(Session session, Workload workload) throws SQLException {
    try (PreparedStatement statement = session.newStatement("EXPLAIN ANALYZE " + workload.sql());
        ResultSet plan = statement.executeQuery()) {
      plan.next();
      return plan.getString(1);
    }
  }

  Session open(Contender contender, Map<String, String> own) throws SQLException {
    Session session = new Session(connect(contender, own));
    opened.add(session);
    return session;
  }

  private Connection connect(Contender contender, Map<String, String> own) throws SQLException {
    if (contender == Contender.DUCKDB_PARQUET) {
      return DuckDbTables.openParquet(
          requireNonNull(parquetFolder), suite.data().tables().keySet());
    } else if (contender.kind() == Contender.Kind.DUCKDB) {
      return DuckDbTables.open(duckDbFile, contender.duckDbThreads());
    }
    Properties properties = new Properties();
    properties.putAll(suite.properties());
    if (contender.isSieve()) {
      properties.putAll(Map.of("sieve.threads", "1", "sieve.planCache", "0"));
      properties.putAll(sieveProperties);
      properties.putAll(own);
    }
    Connection connection = DriverManager.getConnection(contender.url(), properties);
    SchemaPlus root = connection.unwrap(CalciteConnection.class).getRootSchema();
    root.add(
        SCHEMA,
        switch (contender.kind()) {
          case ARROW ->
              new ArrowSchemaFactory()
                  .create(root, SCHEMA, Map.of("directory", arrowFolder.toString()));
          case PARQUET ->
              new ParquetSchemaFactory()
                  .create(
                      root, SCHEMA, Map.of("directory", requireNonNull(parquetFolder).toString()));
          default -> rows;
        });
    connection.setSchema(SCHEMA);
    return connection;
  }

  @Override
  public void close() throws SQLException {
    for (Session session : opened) {
      session.close();
    }
  }
}
