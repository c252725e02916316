package dev.sieve.remote.product;

import static dev.sieve.remote.product.Capability.BOOLEAN_VALUES;
import static dev.sieve.remote.product.Capability.CHECKED_LIST;
import static dev.sieve.remote.product.Capability.CORRELATION;
import static dev.sieve.remote.product.Capability.DISTINCT_FROM;
import static dev.sieve.remote.product.Capability.DOUBLED_APOSTROPHES;
import static dev.sieve.remote.product.Capability.GROUPS_OUTER_COLUMNS;
import static dev.sieve.remote.product.Capability.INSERTED_ROWS;
import static dev.sieve.remote.product.Capability.JAVA_TIME;
import static dev.sieve.remote.product.Capability.LOOSE_ROW_EQUALITY;
import static dev.sieve.remote.product.Capability.QUANTIFIED_COMPARISONS;
import static dev.sieve.remote.product.Capability.REWRITES_EXISTS;
import static dev.sieve.remote.product.Capability.ROW_SUB_QUERIES;
import static dev.sieve.remote.product.Capability.SUB_QUERIES;
import static dev.sieve.remote.product.Capability.SUB_QUERIES_IN_OUTER_JOINS;
import static dev.sieve.remote.product.Capability.TRANSACTIONS;
import static dev.sieve.remote.product.Capability.TRUTH_TESTS;

import org.apache.calcite.sql.type.SqlTypeName;

/** What H2 is sent. */
final class H2 {
  static final Product PRODUCT =
      new Product("H2")
          .with(SUB_QUERIES, CORRELATION, SUB_QUERIES_IN_OUTER_JOINS, ROW_SUB_QUERIES)
          .with(QUANTIFIED_COMPARISONS, BOOLEAN_VALUES, TRUTH_TESTS, DISTINCT_FROM)
          .with(INSERTED_ROWS, TRANSACTIONS, JAVA_TIME, DOUBLED_APOSTROPHES, CHECKED_LIST)
          .with(LOOSE_ROW_EQUALITY, REWRITES_EXISTS, GROUPS_OUTER_COLUMNS)
          .withLimits(StatementLimits.NONE, 100_000, StatementLimits.NONE)
          .withType(SqlTypeName.DECIMAL, "DECIMAL($p, $s)")
          .withType(SqlTypeName.VARCHAR, "VARCHAR")
          .withType(SqlTypeName.VARBINARY, "VARBINARY")
          .withType(SqlTypeName.TIME, "TIME(9)")
          .withType(SqlTypeName.TIMESTAMP, "TIMESTAMP(9)")
          .withLiteral(SqlTypeName.TIMESTAMP_TZ, "TIMESTAMP WITH TIME ZONE '%s'")
          .withLiteral(SqlTypeName.UUID, "CAST('%s' AS UUID)")
          .withColumns(SqlTypeName.TIMESTAMP_TZ, "TIMESTAMP WITH TIME ZONE")
          .withCalls(
              """
              number + number
              number - number
              number * number
              - number
              ABS(number)
              RAND()
              int / int
              exact / exact => CAST($1 AS DECIMAL(100, 30)) / $2
              number / number => CAST($1 AS DOUBLE) / CAST($2 AS DOUBLE)
              MOD(int, int)
              SIGN(number)
              FLOOR(decimal|float)
              CEIL(decimal|float)
              ROUND(decimal|double)
              ROUND(decimal|double, natural)
              TRUNCATE(decimal, natural) => TRUNC($1, $2)
              POWER(number, number)
              EXP(number)
              LN(number)

              text || text
              LOWER(text)
              UPPER(text)
              CHAR_LENGTH(text)
              SUBSTRING(text FROM positive FOR natural)
              SUBSTRING(text FROM int) => SUBSTRING($1 FROM CASE WHEN $2 < 1 THEN 1 ELSE $2 END)
              POSITION(text IN text) => LOCATE($1, $2)
              REPLACE(text, text, text)
              TRIM(both|leading|trailing blank FROM text)
              text LIKE word
              text LIKE text => $1 LIKE $2 ESCAPE ''
              text LIKE text ESCAPE text

              EXTRACT(year|quarter|month|day|doy FROM date|timestamp)
              EXTRACT(hour|minute|second FROM time|timestamp)
              FLOOR(timestamp TO year|quarter|month|day|hour|minute|second) => DATE_TRUNC($2, $1)
              FLOOR(date TO year|quarter|month) => DATE_TRUNC($2, $1)
              date + days => DATEADD(DAY, $2, $1)
              timestamp + span => DATEADD(MILLISECOND, $2, $1)
              date|timestamp + months => DATEADD(MONTH, $2, $1)

              CAST(int AS number|text)
              CAST(decimal|float AS int) => CAST(TRUNC($1) AS $2)
              CAST(decimal AS decimal) => CAST(TRUNC($1, $s) AS $2)
              CAST(double AS decimal) => CAST(TRUNC(CAST($1 AS DECIMAL(400, 30)), $s) AS $2)
              CAST(decimal|float AS float)
              CAST(date|uuid|char AS text)
              CAST(decimal AS text)
              CAST(text AS int|double|date|uuid|text|timestamp)
              CAST(text AS varchar) => LEFT($1, $p)
              CAST(text|char AS char) => CAST($1 AS CHAR($p))
              CAST(date AS timestamp|seconds|millis)
              CAST(timestamp AS date)
              CAST(timestamp|text AS seconds) => DATE_TRUNC(SECOND, CAST($1 AS TIMESTAMP(9)))
              CAST(timestamp|text AS millis) => DATE_TRUNC(MILLISECOND, CAST($1 AS TIMESTAMP(9)))
              EXACT_TEXT(text|char) => STRINGTOUTF8($1)

              COUNT() => COUNT(*)$w
              COUNT(value)
              MIN(ordered|boolean)
              MAX(ordered|boolean)
              SUM(int) => CAST(SUM($1)$w AS BIGINT)
              SUM(decimal|float)
              AVG(int) => CAST(TRUNC(CAST(SUM($1)$w AS DECIMAL(100, 30)) / COUNT($1)$w) AS BIGINT)
              AVG(decimal|float)
              VAR_POP(int) => CAST(FLOOR(ROUND(VAR_POP($1)$w, 6)) AS BIGINT)
              VAR_POP(decimal|float)
              VAR_SAMP(int) => CAST(FLOOR(ROUND(VAR_SAMP($1)$w, 6)) AS BIGINT)
              VAR_SAMP(decimal|float)
              STDDEV_POP(int) => CAST(FLOOR(ROUND(STDDEV_POP($1)$w, 6)) AS BIGINT)
              STDDEV_POP(decimal|float)
              STDDEV_SAMP(int) => CAST(FLOOR(ROUND(STDDEV_SAMP($1)$w, 6)) AS BIGINT)
              STDDEV_SAMP(decimal|float)
              COVAR_POP(int, int) => CAST(TRUNC(ROUND(CAST(COVAR_POP($1, $2)$w AS DECIMAL(38, 9)), 6)) AS BIGINT)
              COVAR_POP(float, number)
              COVAR_POP(int, float)
              COVAR_SAMP(int, int) => CAST(TRUNC(ROUND(CAST(COVAR_SAMP($1, $2)$w AS DECIMAL(38, 9)), 6)) AS BIGINT)
              COVAR_SAMP(float, number)
              COVAR_SAMP(int, float)
              """)
          .withCallsInChanges(
              """
              CAST(real|text AS decimal) => CAST(TRUNC(CAST($1 AS DECIMAL(400, 30)), $s) AS $2)
              CAST(text AS boolean|real)
              SUBSTRING(text FROM int FOR int) => CASE WHEN $2 IS NOT NULL AND $3 IS NOT NULL
                THEN SUBSTRING($1, GREATEST($2, 1), GREATEST($3 + LEAST($2, 1) - 1, 0)) END
              """);

  private H2() {}
}
