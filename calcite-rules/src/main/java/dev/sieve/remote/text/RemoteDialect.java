package dev.sieve.remote.text;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import javax.sql.DataSource;
import org.apache.calcite.adapter.jdbc.JdbcSchema;
import org.apache.calcite.sql.SqlDialect;
import org.apache.calcite.sql.dialect.AnsiSqlDialect;
import org.apache.calcite.sql.dialect.DuckDBSqlDialect;
import org.apache.calcite.sql.dialect.H2SqlDialect;
import org.apache.calcite.sql.dialect.HsqldbSqlDialect;
import org.apache.calcite.sql.dialect.MssqlSqlDialect;
import org.apache.calcite.sql.dialect.MysqlSqlDialect;
import org.apache.calcite.sql.dialect.OracleSqlDialect;
import org.apache.calcite.sql.dialect.PostgresqlSqlDialect;
import org.apache.calcite.sql.dialect.PrestoSqlDialect;
import org.apache.calcite.sql.dialect.SqliteSqlDialect;
import org.apache.calcite.sql.dialect.TrinoSqlDialect;

/**
 * How to talk to one database.
 *
 * @param syntax writes names, casts, functions and limits
 * @param calendar how Calcite's JDBC adapter reads the database's dates and times
 */
public record RemoteDialect(
    Product product,
    SqlDialect syntax,
    SqlDialect.CalendarPolicy calendar,
    StatementLimits limits) {
  private static final Map<Class<? extends SqlDialect>, Product> BY_DIALECT =
      Map.of(
          PostgresqlSqlDialect.class, Product.POSTGRESQL,
          DuckDBSqlDialect.class, Product.DUCKDB,
          H2SqlDialect.class, Product.H2,
          HsqldbSqlDialect.class, Product.HSQLDB,
          MysqlSqlDialect.class, Product.MYSQL,
          OracleSqlDialect.class, Product.ORACLE,
          MssqlSqlDialect.class, Product.SQL_SERVER,
          SqliteSqlDialect.class, Product.SQLITE,
          PrestoSqlDialect.class, Product.TRINO);

  /** Calcite's own names a character set in each cast to a string, which DuckDB refuses. */
  private static final SqlDialect DUCKDB =
      new DuckDBSqlDialect(DuckDBSqlDialect.DEFAULT_CONTEXT) {
        @Override
        public boolean supportsCharSet() {
          return false;
        }

        @Override
        public boolean supportsAliasedValues() {
          return true;
        }
      };

  /** Calcite gives the products that it does not detect its ANSI dialect, so these are asked. */
  private static final Cache<DataSource, Product> ASKED =
      CacheBuilder.newBuilder().weakKeys().build();

  /**
   * The dialect of a schema's database.
   *
   * @param settings limits to use in place of the product's own, where they are not 0
   */
  public static RemoteDialect of(JdbcSchema schema, StatementLimits settings) {
    SqlDialect given = schema.dialect;
    boolean undetected = given.getClass() == AnsiSqlDialect.class;
    Product product = undetected ? ask(schema.getDataSource()) : productOf(given);
    SqlDialect syntax = given;
    if (product == Product.DUCKDB && (undetected || given.getClass() == DuckDBSqlDialect.class)) {
      syntax = DUCKDB;
    } else if (undetected && product == Product.TRINO) {
      syntax = TrinoSqlDialect.DEFAULT;
    } else if (undetected && product == Product.SQLITE) {
      syntax = SqliteSqlDialect.DEFAULT;
    }
    return new RemoteDialect(
        product, syntax, given.getCalendarPolicy(), settings.orElse(product.limits()));
  }

  public boolean has(Capability capability) {
    return product.has(capability);
  }

  private static Product productOf(SqlDialect dialect) {
    return BY_DIALECT.entrySet().stream()
        .filter(entry -> entry.getKey().isInstance(dialect))
        .map(Map.Entry::getValue)
        .findAny()
        .orElse(Product.OTHER);
  }

  private static Product ask(DataSource source) {
    Product product = ASKED.getIfPresent(source);
    if (product != null) {
      return product;
    }
    try (Connection connection = source.getConnection()) {
      product =
          switch (connection.getMetaData().getDatabaseProductName()) {
            case "DuckDB" -> Product.DUCKDB;
            case "Trino" -> Product.TRINO;
            case "SQLite" -> Product.SQLITE;
            default -> Product.OTHER;
          };
    } catch (SQLException e) {
      throw new IllegalStateException("Cannot ask a remote database which product it is", e);
    }
    ASKED.put(source, product);
    return product;
  }
}
