package dev.sieve.remote.product;

import static dev.sieve.remote.product.Capability.BOOLEAN_VALUES;
import static dev.sieve.remote.product.Capability.DISTINCT_FROM;
import static dev.sieve.remote.product.Capability.DOUBLED_APOSTROPHES;
import static dev.sieve.remote.product.Capability.GROUPING_SETS;
import static dev.sieve.remote.product.Capability.INSERTED_ROWS;
import static dev.sieve.remote.product.Capability.NULL_ORDER;
import static dev.sieve.remote.product.Capability.SUB_QUERIES;

import org.apache.calcite.sql.dialect.TrinoSqlDialect;
import org.apache.calcite.sql.type.SqlTypeName;

/** What Trino and Presto are sent. */
final class Trino {
  static final Product PRODUCT =
      new Product("Trino")
          .withSyntax(TrinoSqlDialect.DEFAULT)
          .with(SUB_QUERIES, BOOLEAN_VALUES, DISTINCT_FROM, GROUPING_SETS, NULL_ORDER)
          .with(INSERTED_ROWS, DOUBLED_APOSTROPHES)
          .withLimits(StatementLimits.NONE, StatementLimits.NONE, 1_000_000)
          .withType(SqlTypeName.DECIMAL, "DECIMAL($p, $s)")
          .withType(SqlTypeName.VARCHAR, "VARCHAR")
          .withLiteral(SqlTypeName.UUID, "CAST('%s' AS UUID)")
          .withCalls(
              """
              int / int
              float / number
              number / float
              MOD(int, int)
              FLOOR(decimal|float)
              CEIL(decimal|float)
              ROUND(decimal, natural)
              POWER(number, number)
              text || text
              CHAR_LENGTH(text) => LENGTH($1)
              SUBSTRING(text FROM positive) => SUBSTR($1, $2)
              SUBSTRING(text FROM positive FOR natural) => SUBSTR($1, $2, $3)
              POSITION(text IN text) => STRPOS($2, $1)
              text LIKE text
              EXTRACT(year|quarter|month|day|doy FROM date|timestamp)
              EXTRACT(hour|minute|second FROM time|timestamp)
              date + days => DATE_ADD('day', $2, $1)
              timestamp + span => DATE_ADD('millisecond', $2, $1)
              date|timestamp + months => DATE_ADD('month', $2, $1)
              CAST(decimal|float AS int) => CAST(TRUNCATE($1) AS $2)
              CAST(decimal AS decimal) => CAST(TRUNCATE($1, $s) AS $2)
              CAST(int|date|uuid AS text)
              CAST(text AS varchar) => SUBSTR($1, 1, $p)
              CAST(date AS timestamp|seconds|millis)
              CAST(timestamp AS date)
              EXACT_TEXT(text|char) => TO_UTF8(CAST($1 AS VARCHAR))
              AVG(int) => SUM($1)$w / COUNT($1)$w
              AVG(decimal) => CAST(SUM($1)$w AS DECIMAL(38, 12)) / COUNT($1)$w
              VAR_POP(float)
              VAR_SAMP(float)
              STDDEV_POP(float)
              STDDEV_SAMP(float)
              """)
          .withCalls(StandardCalls.BASICS)
          .withCalls(StandardCalls.WINDOWS);

  private Trino() {}
}
