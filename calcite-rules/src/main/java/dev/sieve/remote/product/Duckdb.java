package dev.sieve.remote.product;

import static dev.sieve.remote.product.Capability.BAG_OPERATIONS;
import static dev.sieve.remote.product.Capability.BOOLEAN_VALUES;
import static dev.sieve.remote.product.Capability.CHECKED_LIST;
import static dev.sieve.remote.product.Capability.CORRELATED_DERIVED_TABLES;
import static dev.sieve.remote.product.Capability.CORRELATION;
import static dev.sieve.remote.product.Capability.DISTINCT_FROM;
import static dev.sieve.remote.product.Capability.DOUBLED_APOSTROPHES;
import static dev.sieve.remote.product.Capability.FLATTENS_CORRELATION;
import static dev.sieve.remote.product.Capability.GROUPING_SETS;
import static dev.sieve.remote.product.Capability.INSERTED_ROWS;
import static dev.sieve.remote.product.Capability.JAVA_TIME;
import static dev.sieve.remote.product.Capability.NULL_ORDER;
import static dev.sieve.remote.product.Capability.QUANTIFIED_COMPARISONS;
import static dev.sieve.remote.product.Capability.READS_OWN_INSERTS;
import static dev.sieve.remote.product.Capability.SUB_QUERIES;
import static dev.sieve.remote.product.Capability.TRANSACTIONS;
import static dev.sieve.remote.product.Capability.TRUTH_TESTS;

import org.apache.calcite.sql.SqlDialect;
import org.apache.calcite.sql.dialect.DuckDBSqlDialect;
import org.apache.calcite.sql.type.SqlTypeName;

/** What DuckDB is sent. It divides decimals as DOUBLEs, so only a change does that there. */
final class Duckdb {
  /** Calcite's own names a character set in each cast to a string, which DuckDB refuses. */
  private static final SqlDialect SYNTAX =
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

  static final Product PRODUCT =
      new Product("DuckDB")
          .withSyntax(SYNTAX)
          .with(SUB_QUERIES, CORRELATION, CORRELATED_DERIVED_TABLES, QUANTIFIED_COMPARISONS)
          .with(BOOLEAN_VALUES, TRUTH_TESTS, DISTINCT_FROM, GROUPING_SETS, BAG_OPERATIONS)
          .with(NULL_ORDER, INSERTED_ROWS, TRANSACTIONS, JAVA_TIME, DOUBLED_APOSTROPHES)
          .with(CHECKED_LIST, FLATTENS_CORRELATION, READS_OWN_INSERTS)
          .withLimits(StatementLimits.NONE, StatementLimits.NONE, StatementLimits.NONE)
          .withType(SqlTypeName.DECIMAL, "DECIMAL($p, $s)")
          .withType(SqlTypeName.VARCHAR, "VARCHAR")
          .withType(SqlTypeName.VARBINARY, "BLOB")
          .withType(SqlTypeName.TIME, "TIME")
          .withType(SqlTypeName.TIMESTAMP, "TIMESTAMP")
          .withLiteral(SqlTypeName.TIMESTAMP_TZ, "TIMESTAMP WITH TIME ZONE '%s'")
          .withLiteral(SqlTypeName.UUID, "CAST('%s' AS UUID)")
          .withColumns(SqlTypeName.REAL, "FLOAT")
          .withColumns(SqlTypeName.TIMESTAMP, "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS")
          .withColumns(SqlTypeName.TIMESTAMP_TZ, "TIMESTAMP WITH TIME ZONE")
          .withColumns(SqlTypeName.VARCHAR, "ENUM")
          .withColumns(SqlTypeName.DECIMAL, "HUGEINT", "UBIGINT")
          .withCalls(
              """
              number + number
              number - number
              number * number
              - number
              ABS(number)
              RAND() => RANDOM()
              int / positive => $1 // $2
              int / int => CASE WHEN $2 = 0 AND $1 IS NOT NULL
                THEN ERROR('Division by zero') ELSE $1 // $2 END
              float / number
              number / float
              MOD(int, positive) => $1 % $2
              MOD(int, int) => CASE WHEN $2 = 0 AND $1 IS NOT NULL
                THEN ERROR('Division by zero') ELSE $1 % $2 END
              SIGN(number) => CAST(SIGN($1) AS INTEGER)
              FLOOR(decimal|float)
              CEIL(decimal|float)
              ROUND(decimal|double)
              ROUND(decimal, natural)
              POWER(number, number)
              EXP(number)
              LN(number)

              text || text
              LOWER(text)
              UPPER(text) => UPPER(REPLACE($1, 'ß', 'SS'))
              CHAR_LENGTH(text) => LENGTH($1)
              SUBSTRING(text FROM positive FOR natural)
              SUBSTRING(text FROM int) => SUBSTRING($1, CASE WHEN $2 < 1 THEN 1 ELSE $2 END)
              POSITION(text IN text) => STRPOS($2, $1)
              REPLACE(text, text, text)
              TRIM(both blank FROM text) => TRIM($3, ' ')
              TRIM(leading blank FROM text) => LTRIM($3, ' ')
              TRIM(trailing blank FROM text) => RTRIM($3, ' ')
              text LIKE text
              text LIKE text ESCAPE text
              text ILIKE text

              EXTRACT(year|quarter|month|day|doy|week FROM date|timestamp)
              EXTRACT(dow FROM date|timestamp) => EXTRACT(DOW FROM $2) + 1
              EXTRACT(hour|minute|second FROM time|timestamp)
              FLOOR(timestamp TO year|quarter|month|day|hour|minute|second) =>
                CAST(DATE_TRUNC('$2', $1) AS TIMESTAMP)
              FLOOR(date TO year|quarter|month) => CAST(DATE_TRUNC('$2', $1) AS DATE)
              date + days => $1 + CAST($2 AS INTEGER)
              date + months => CAST($1 + TO_MONTHS(CAST($2 AS INTEGER)) AS DATE)
              timestamp + days => $1 + TO_DAYS(CAST($2 AS INTEGER))
              timestamp + span => $1 + TO_MICROSECONDS(CAST($2 AS BIGINT) * 1000)
              timestamp + months => $1 + TO_MONTHS(CAST($2 AS INTEGER))

              CAST(int AS number|text)
              CAST(decimal|float AS int) => CAST(TRUNC($1) AS $2)
              CAST(decimal AS decimal) => CAST(TRUNC($1, $s) AS $2)
              CAST(decimal|float AS float)
              CAST(date|uuid AS text)
              CAST(decimal AS text)
              CAST(text AS double|date|uuid|text|timestamp)
              CAST(text AS varchar) => LEFT($1, $p)
              CAST(text AS char) => RPAD($1, $p, ' ')
              CAST(char AS text) => $1
              CAST(date AS timestamp|seconds|millis)
              CAST(timestamp AS date)
              CAST(timestamp|text AS seconds) => DATE_TRUNC('SECOND', CAST($1 AS TIMESTAMP))
              CAST(timestamp|text AS millis) => DATE_TRUNC('MILLISECOND', CAST($1 AS TIMESTAMP))
              EXACT_TEXT(text|char) => ENCODE(CAST($1 AS VARCHAR))

              COUNT() => COUNT(*)$w
              COUNT(value)
              MIN(ordered|boolean)
              MAX(ordered|boolean)
              SUM(number)
              AVG(int) => SUM($1)$w // COUNT($1)$w
              AVG(decimal) => CAST(CAST(AVG($1)$w AS VARCHAR) AS DECIMAL(38, 16))
              AVG(float)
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
          .withCalls(StandardCalls.WINDOWS)
          .withCallsInChanges(
              """
              exact / exact => CASE WHEN $2 = 0 AND $1 IS NOT NULL
                THEN ERROR('Division by zero') ELSE CAST($1 / $2 AS DECIMAL(38, 12)) END
              CAST(float|text AS decimal) =>
                CAST(TRUNC(CAST(CAST($1 AS VARCHAR) AS DECIMAL(38, 18)), $s) AS $2)
              CAST(text AS int|boolean)
              ROUND(float, natural) => ROUND(CAST(CAST($1 AS VARCHAR) AS DECIMAL(38, 18)), $2)
              SUBSTRING(text FROM int FOR int) => CASE WHEN $2 IS NOT NULL AND $3 IS NOT NULL
                THEN SUBSTRING($1, GREATEST($2, 1), GREATEST($3 + LEAST($2, 1) - 1, 0)) END
              """);

  private Duckdb() {}
}
