package dev.sieve.remote.product;

import static dev.sieve.remote.product.Capability.CORRELATED_DERIVED_TABLES;
import static dev.sieve.remote.product.Capability.CORRELATION;
import static dev.sieve.remote.product.Capability.DOUBLED_APOSTROPHES;
import static dev.sieve.remote.product.Capability.GROUPING_SETS;
import static dev.sieve.remote.product.Capability.QUANTIFIED_COMPARISONS;
import static dev.sieve.remote.product.Capability.SUB_QUERIES;
import static dev.sieve.remote.product.Capability.SUB_QUERIES_IN_OUTER_JOINS;
import static dev.sieve.remote.product.Capability.TRANSACTIONS;

import org.apache.calcite.sql.type.SqlTypeName;

/** What SQL Server is sent. */
final class SqlServer {
  static final Product PRODUCT =
      new Product("SQL Server")
          .with(SUB_QUERIES, CORRELATION, CORRELATED_DERIVED_TABLES, SUB_QUERIES_IN_OUTER_JOINS)
          .with(QUANTIFIED_COMPARISONS, GROUPING_SETS, TRANSACTIONS, DOUBLED_APOSTROPHES)
          // The driver itself takes two of the 2,100 parameters of the server.
          .withLimits(1_000, 2_098, 1_000_000)
          // A VARCHAR has one code page, and a DATETIME reads text in the order of the login's
          // language.
          .withType(SqlTypeName.VARCHAR, "NVARCHAR(MAX)")
          .withType(SqlTypeName.DOUBLE, "FLOAT")
          .withType(SqlTypeName.TIMESTAMP, "DATETIME2")
          .withType(SqlTypeName.BOOLEAN, "BIT")
          .withLiteral(SqlTypeName.DATE, "CAST('%s' AS DATE)")
          .withLiteral(SqlTypeName.TIME, "CAST('%s' AS TIME)")
          .withLiteral(SqlTypeName.TIMESTAMP, "CAST('%sT%s' AS DATETIME2)")
          .withCalls(
              """
              SUM(int) => SUM($1 * CAST(1 AS BIGINT))$w
              int / int
              float / number
              MOD(int, int) => $1 % $2
              FLOOR(decimal|float)
              CEIL(decimal|float) => CEILING($1)
              text || text => $1 + $2
              SUBSTRING(text FROM positive FOR natural) => SUBSTRING($1, $2, $3)
              EXTRACT(year|quarter|month|day FROM date|timestamp) => DATEPART($1, $2)
              date + days => DATEADD(DAY, $2, $1)
              date|timestamp + months => DATEADD(MONTH, $2, $1)
              CAST(decimal|float AS int)
              CAST(decimal AS decimal) => CAST(ROUND($1, $s, 1) AS $2)
              CAST(date AS timestamp|seconds|millis)
              CAST(timestamp AS date)
              EXACT_TEXT(text|char) => CAST($1 AS VARBINARY(MAX))
              AVG(int) => AVG($1 * CAST(1 AS BIGINT))$w
              AVG(decimal)
              """)
          .withCalls(StandardCalls.BASICS)
          .withCalls(StandardCalls.WINDOWS);

  private SqlServer() {}
}
