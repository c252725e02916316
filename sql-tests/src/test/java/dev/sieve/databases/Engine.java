package dev.sieve.databases;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** A database product and the driver that reaches it. */
public enum Engine {
  POSTGRESQL,
  MARIADB,
  /** MariaDB again, through MySQL's driver. */
  MYSQL,
  SQLITE,
  DUCKDB,
  H2,
  HSQLDB;

  private static final String POSTGRESQL_URL =
      Strings.nullToEmpty(System.getenv("SIEVE_POSTGRESQL_URL"));
  private static final String MARIADB_URL = Strings.nullToEmpty(System.getenv("SIEVE_MARIADB_URL"));

  /** Those that can be reached, and that {@code -Ddatabases.engines} names if it is set. */
  public static List<Engine> available() {
    String names = System.getProperty("databases.engines");
    return Stream.of(values())
        .filter(engine -> hasServers() || !engine.needsServer())
        .filter(
            engine -> names == null || Splitter.on(',').splitToList(names).contains(engine.name()))
        .toList();
  }

  public static boolean hasServers() {
    return !POSTGRESQL_URL.isEmpty() && !MARIADB_URL.isEmpty();
  }

  boolean needsServer() {
    return this == POSTGRESQL || isMariadb();
  }

  boolean isMariadb() {
    return this == MARIADB || this == MYSQL;
  }

  /** Makes an empty database, or on a server an empty schema. */
  public ScratchDatabase create() throws SQLException {
    String name = "s" + UUID.randomUUID().toString().replace("-", "");
    String server =
        this == MYSQL
            ? MARIADB_URL.replace("jdbc:mariadb:", "jdbc:mysql:") + "&sslMode=DISABLED"
            : MARIADB_URL;
    if (needsServer()) {
      try (Connection connection =
              DriverManager.getConnection(this == POSTGRESQL ? POSTGRESQL_URL : server);
          Statement statement = connection.createStatement()) {
        statement.execute("CREATE SCHEMA " + name);
      }
    }
    return switch (this) {
      case POSTGRESQL ->
          new ScratchDatabase(
              this,
              POSTGRESQL_URL + "&currentSchema=" + name,
              name,
              "DROP SCHEMA " + name + " CASCADE");
      case MARIADB, MYSQL ->
          new ScratchDatabase(
              this, server.replace("/?", "/" + name + "?"), null, "DROP SCHEMA " + name);
      case SQLITE ->
          new ScratchDatabase(
              this, "jdbc:sqlite:file:" + name + "?mode=memory&cache=shared", null, null);
      case DUCKDB -> new ScratchDatabase(this, "jdbc:duckdb::memory:" + name, "main", null);
      case H2 -> new ScratchDatabase(this, "jdbc:h2:mem:" + name, "PUBLIC", null);
      case HSQLDB -> new ScratchDatabase(this, "jdbc:hsqldb:mem:" + name, "PUBLIC", "SHUTDOWN");
    };
  }

  /** A statement in standard SQL as this product takes it. Its text must be in upper case. */
  public String translate(String sql) {
    if (this == POSTGRESQL) {
      return sql.replaceAll("\\bDOUBLE\\b", "DOUBLE PRECISION")
          .replaceAll("VARBINARY\\(\\d+\\)", "BYTEA");
    } else if (isMariadb()) {
      // Its default collation ignores case, accents and trailing blanks.
      return sql.replaceAll("TIMESTAMP\\(", "DATETIME(")
          .replaceAll("\\bREAL\\b", "FLOAT")
          .replaceAll("\\b((VAR)?CHAR\\(\\d+\\))(?=[, ]|\\)$)", "$1 COLLATE utf8mb4_nopad_bin");
    }
    return this == DUCKDB
        ? sql.replaceAll("VARBINARY\\(\\d+\\)", "BLOB").replaceAll("\\bTIME\\(\\d\\)", "TIME")
        : sql;
  }
}
