package dev.sieve.remote.product;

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
import org.apache.calcite.sql.dialect.SparkSqlDialect;
import org.apache.calcite.sql.dialect.SqliteSqlDialect;

/** Tells which product a database is. */
public final class Products {
  private static final Map<Class<? extends SqlDialect>, Product> BY_DIALECT =
      Map.of(
          PostgresqlSqlDialect.class, Postgresql.PRODUCT,
          DuckDBSqlDialect.class, Duckdb.PRODUCT,
          H2SqlDialect.class, H2.PRODUCT,
          HsqldbSqlDialect.class, Hsqldb.PRODUCT,
          MysqlSqlDialect.class, Mysql.PRODUCT,
          OracleSqlDialect.class, Oracle.PRODUCT,
          MssqlSqlDialect.class, SqlServer.PRODUCT,
          SparkSqlDialect.class, Spark.PRODUCT,
          SqliteSqlDialect.class, Sqlite.PRODUCT,
          PrestoSqlDialect.class, Trino.PRODUCT);

  private static final Cache<DataSource, Product> ASKED =
      CacheBuilder.newBuilder().weakKeys().build();

  private Products() {}

  public static Product of(JdbcSchema schema) {
    if (isUndetected(schema.dialect)) {
      return ask(schema.getDataSource());
    }
    return BY_DIALECT.entrySet().stream()
        .filter(entry -> entry.getKey().isInstance(schema.dialect))
        .map(Map.Entry::getValue)
        .findAny()
        .orElse(UnknownProduct.PRODUCT);
  }

  /** The dialect that writes a schema's names and limits. A host's own stays. */
  public static SqlDialect syntaxOf(JdbcSchema schema) {
    SqlDialect own = of(schema).syntax();
    SqlDialect given = schema.dialect;
    return own != null && (isUndetected(given) || given.getClass() == DuckDBSqlDialect.class)
        ? own
        : given;
  }

  /** Calcite gives the products that it does not detect its ANSI dialect. */
  private static boolean isUndetected(SqlDialect dialect) {
    return dialect.getClass() == AnsiSqlDialect.class;
  }

  private static Product ask(DataSource source) {
    Product product = ASKED.getIfPresent(source);
    if (product != null) {
      return product;
    }
    try (Connection connection = source.getConnection()) {
      product =
          switch (connection.getMetaData().getDatabaseProductName()) {
            case "DuckDB" -> Duckdb.PRODUCT;
            case "MariaDB" -> Mysql.PRODUCT;
            case "SQLite" -> Sqlite.PRODUCT;
            case "Trino" -> Trino.PRODUCT;
            default -> UnknownProduct.PRODUCT;
          };
    } catch (SQLException e) {
      throw new IllegalStateException("Cannot ask a remote database which product it is", e);
    }
    ASKED.put(source, product);
    return product;
  }
}
