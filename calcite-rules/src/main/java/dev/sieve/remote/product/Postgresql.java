package dev.sieve.remote.product;

import static dev.sieve.remote.product.Capability.BAG_OPERATIONS;
import static dev.sieve.remote.product.Capability.BOOLEAN_VALUES;
import static dev.sieve.remote.product.Capability.CHECKED_LIST;
import static dev.sieve.remote.product.Capability.CORRELATED_DERIVED_TABLES;
import static dev.sieve.remote.product.Capability.CORRELATES_PER_ROW;
import static dev.sieve.remote.product.Capability.CORRELATION;
import static dev.sieve.remote.product.Capability.DISTINCT_FROM;
import static dev.sieve.remote.product.Capability.DOUBLED_APOSTROPHES;
import static dev.sieve.remote.product.Capability.ERRORS_ABORT;
import static dev.sieve.remote.product.Capability.FRAME_EXCLUSION;
import static dev.sieve.remote.product.Capability.FULL_JOIN_NEEDS_KEYS;
import static dev.sieve.remote.product.Capability.GROUPING_SETS;
import static dev.sieve.remote.product.Capability.INSERTED_ROWS;
import static dev.sieve.remote.product.Capability.JAVA_TIME;
import static dev.sieve.remote.product.Capability.JOINS_EXISTS;
import static dev.sieve.remote.product.Capability.NULL_ORDER;
import static dev.sieve.remote.product.Capability.QUANTIFIED_COMPARISONS;
import static dev.sieve.remote.product.Capability.QUANTIFIED_ROWS;
import static dev.sieve.remote.product.Capability.RESCANS_NOT_IN;
import static dev.sieve.remote.product.Capability.ROW_SUB_QUERIES;
import static dev.sieve.remote.product.Capability.SUB_QUERIES;
import static dev.sieve.remote.product.Capability.SUB_QUERIES_IN_OUTER_JOINS;
import static dev.sieve.remote.product.Capability.TRANSACTIONS;
import static dev.sieve.remote.product.Capability.TRUTH_TESTS;
import static dev.sieve.remote.product.Capability.TYPES_BOUND_TEXT;

import org.apache.calcite.sql.type.SqlTypeName;

/** What PostgreSQL is sent. */
final class Postgresql {
  static final Product PRODUCT =
      new Product("PostgreSQL")
          .with(SUB_QUERIES, CORRELATION, CORRELATED_DERIVED_TABLES, SUB_QUERIES_IN_OUTER_JOINS)
          .with(ROW_SUB_QUERIES, QUANTIFIED_COMPARISONS, QUANTIFIED_ROWS, BOOLEAN_VALUES)
          .with(TRUTH_TESTS, DISTINCT_FROM, GROUPING_SETS, BAG_OPERATIONS, NULL_ORDER)
          .with(FRAME_EXCLUSION, INSERTED_ROWS, TRANSACTIONS, JAVA_TIME, DOUBLED_APOSTROPHES)
          .with(CHECKED_LIST, TYPES_BOUND_TEXT, CORRELATES_PER_ROW, JOINS_EXISTS)
          .with(RESCANS_NOT_IN, FULL_JOIN_NEEDS_KEYS, ERRORS_ABORT)
          .withLimits(StatementLimits.NONE, 65_535, 1 << 28)
          .withType(SqlTypeName.TINYINT, "SMALLINT")
          .withType(SqlTypeName.DOUBLE, "DOUBLE PRECISION")
          .withType(SqlTypeName.DECIMAL, "NUMERIC($p, $s)")
          .withType(SqlTypeName.VARCHAR, "VARCHAR")
          .withType(SqlTypeName.VARBINARY, "BYTEA")
          .withType(SqlTypeName.TIME, "TIME")
          .withType(SqlTypeName.TIMESTAMP, "TIMESTAMP")
          .withLiteral(SqlTypeName.TIMESTAMP_TZ, "TIMESTAMP WITH TIME ZONE '%s'")
          .withLiteral(SqlTypeName.UUID, "CAST('%s' AS UUID)")
          .withColumns(SqlTypeName.VARCHAR, "CITEXT")
          .withColumns(SqlTypeName.VARBINARY, "BYTEA")
          .withColumns(SqlTypeName.TIMESTAMP_TZ, "TIMESTAMPTZ")
          .withCalls(
              """
              number + number
              number - number
              number * number
              - number
              ABS(number)
              RAND() => RANDOM()
              int / int
              exact / exact => CAST($1 AS NUMERIC(1000, 30)) / $2
              number / number
              MOD(exact, exact)
              SIGN(int) => CAST(SIGN($1) AS INTEGER)
              SIGN(decimal|float)
              FLOOR(decimal|float)
              CEIL(decimal|float)
              ROUND(decimal)
              ROUND(decimal, natural)
              # Its own rounding of a DOUBLE goes to the even neighbour, and its cast keeps 15 digits.
              ROUND(double) => CAST(ROUND(CAST(CAST($1 AS TEXT) AS NUMERIC)) AS DOUBLE PRECISION)
              ROUND(double, natural) =>
                CAST(ROUND(CAST(CAST($1 AS TEXT) AS NUMERIC), $2) AS DOUBLE PRECISION)
              TRUNCATE(decimal, natural) => TRUNC($1, $2)
              POWER(number, number) => POWER(CAST($1 AS DOUBLE PRECISION), $2)
              EXP(number) => EXP(CAST($1 AS DOUBLE PRECISION))
              LN(number) => LN(CAST($1 AS DOUBLE PRECISION))

              text || text
              LOWER(text)
              UPPER(text) => UPPER(REPLACE($1, 'ß', 'SS'))
              CHAR_LENGTH(text)
              SUBSTRING(text FROM int) => SUBSTR($1, CAST($2 AS INTEGER))
              SUBSTRING(text FROM int FOR int) => SUBSTR($1, CAST($2 AS INTEGER), CAST($3 AS INTEGER))
              POSITION(text IN text) => STRPOS(CAST($2 AS TEXT), $1)
              REPLACE(text, text, text) => REPLACE(CAST($1 AS TEXT), $2, $3)
              TRIM(both|leading|trailing blank FROM text)
              text|char LIKE word
              text LIKE text => $1 LIKE $2 ESCAPE ''
              text LIKE text ESCAPE text
              text ILIKE word

              EXTRACT(year|quarter|month|day|doy|week FROM date|timestamp) =>
                CAST(EXTRACT($1 FROM $2) AS BIGINT)
              EXTRACT(dow FROM date|timestamp) => CAST(EXTRACT(DOW FROM $2) AS BIGINT) + 1
              EXTRACT(hour|minute|second FROM time|timestamp) =>
                CAST(FLOOR(EXTRACT($1 FROM $2)) AS BIGINT)
              FLOOR(timestamp TO year|quarter|month|day|hour|minute|second) => DATE_TRUNC('$2', $1)
              FLOOR(date TO year|quarter|month) => CAST(DATE_TRUNC('$2', $1) AS DATE)
              date + days => $1 + CAST($2 AS INTEGER)
              date + months => CAST($1 + $2 * INTERVAL '1' MONTH AS DATE)
              timestamp + days => $1 + $2 * INTERVAL '1' DAY
              timestamp + span => $1 + $2 * INTERVAL '0.001' SECOND
              timestamp + months => $1 + $2 * INTERVAL '1' MONTH

              CAST(int AS number|text)
              CAST(decimal|float AS int) => CAST(TRUNC($1) AS $2)
              CAST(decimal AS decimal) => CAST(TRUNC($1, $s) AS $2)
              CAST(double AS decimal) => CAST(TRUNC(CAST(CAST($1 AS TEXT) AS NUMERIC), $s) AS $2)
              CAST(decimal|float AS float)
              CAST(decimal AS text)
              CAST(uuid AS text)
              CAST(text AS int|double|date|uuid|text)
              CAST(text AS varchar) => LEFT($1, $p)
              CAST(text AS char) => CAST($1 AS CHAR($p))
              CAST(char AS char) => CAST($1 AS CHAR($p))
              CAST(char AS text) => TEXTIN(BPCHAROUT($1))
              CAST(date AS text) => TO_CHAR($1, 'YYYY-MM-DD')
              CAST(date AS timestamp|seconds|millis)
              CAST(timestamp AS date)
              CAST(timestamp|text AS seconds) => DATE_TRUNC('SECOND', CAST($1 AS TIMESTAMP))
              CAST(timestamp|text AS millis) => DATE_TRUNC('MILLISECONDS', CAST($1 AS TIMESTAMP))
              CAST(text AS timestamp)
              EXACT_TEXT(text|char) => CAST($1 AS TEXT) COLLATE "C"
              AT_MOST_ONE(int) => CASE WHEN $1 > 1 THEN (SELECT 1 UNION ALL SELECT 2) ELSE 1 END = 1

              COUNT() => COUNT(*)$w
              COUNT(value)
              MIN(ordered)
              MAX(ordered)
              MIN(boolean) => BOOL_AND($1)$w
              MAX(boolean) => BOOL_OR($1)$w
              SUM(int) => CAST(SUM($1)$w AS BIGINT)
              SUM(decimal|float)
              AVG(int) => CAST(DIV(SUM($1)$w, COUNT($1)$w) AS BIGINT)
              AVG(decimal|float)
              VAR_POP(int) => CAST(TRUNC(VAR_POP($1)$w) AS BIGINT)
              VAR_POP(decimal|float)
              VAR_SAMP(int) => CAST(TRUNC(VAR_SAMP($1)$w) AS BIGINT)
              VAR_SAMP(decimal|float)
              STDDEV_POP(int) => CAST(TRUNC(STDDEV_POP($1)$w) AS BIGINT)
              STDDEV_POP(decimal|float)
              STDDEV_SAMP(int) => CAST(TRUNC(STDDEV_SAMP($1)$w) AS BIGINT)
              STDDEV_SAMP(decimal|float)
              COVAR_POP(int, int) => CAST(TRUNC(ROUND(CAST(COVAR_POP($1, $2)$w AS DECIMAL(38, 9)), 6)) AS BIGINT)
              COVAR_POP(float, number)
              COVAR_POP(int, float)
              COVAR_SAMP(int, int) => CAST(TRUNC(ROUND(CAST(COVAR_SAMP($1, $2)$w AS DECIMAL(38, 9)), 6)) AS BIGINT)
              COVAR_SAMP(float, number)
              COVAR_SAMP(int, float)
              """)
          .withCalls(StandardCalls.WINDOWS)
          .withCallsInChanges(
              """
              CAST(text AS decimal) => CAST(TRUNC(CAST($1 AS NUMERIC), $s) AS $2)
              CAST(text AS boolean|real)
              CAST(real AS decimal) => CAST(TRUNC(CAST($1 AS NUMERIC), $s) AS $2)
              ROUND(real, natural) => ROUND(CAST($1 AS NUMERIC), $2)
              """);

  private Postgresql() {}
}
