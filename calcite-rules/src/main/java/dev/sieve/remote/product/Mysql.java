package dev.sieve.remote.product;

import static dev.sieve.remote.product.Capability.ASSIGNS_IN_ORDER;
import static dev.sieve.remote.product.Capability.BOOLEAN_VALUES;
import static dev.sieve.remote.product.Capability.CHECKED_LIST;
import static dev.sieve.remote.product.Capability.CORRELATES_PER_ROW;
import static dev.sieve.remote.product.Capability.CORRELATION;
import static dev.sieve.remote.product.Capability.DOUBLED_APOSTROPHES;
import static dev.sieve.remote.product.Capability.INSERTED_ROWS;
import static dev.sieve.remote.product.Capability.JAVA_TIME;
import static dev.sieve.remote.product.Capability.JOINS_EXISTS;
import static dev.sieve.remote.product.Capability.MISREADS_NEGATED_QUANTIFIERS;
import static dev.sieve.remote.product.Capability.MISREADS_NESTED_KEYS;
import static dev.sieve.remote.product.Capability.NO_LIMIT_IN_SUB_QUERY;
import static dev.sieve.remote.product.Capability.OFFSET_NEEDS_LIMIT;
import static dev.sieve.remote.product.Capability.QUANTIFIED_COMPARISONS;
import static dev.sieve.remote.product.Capability.ROW_SUB_QUERIES;
import static dev.sieve.remote.product.Capability.SUB_QUERIES;
import static dev.sieve.remote.product.Capability.SUB_QUERIES_IN_OUTER_JOINS;
import static dev.sieve.remote.product.Capability.TRANSACTIONS;
import static dev.sieve.remote.product.Capability.TRIMS_CHAR;
import static dev.sieve.remote.product.Capability.TRUTH_TESTS;

import org.apache.calcite.sql.dialect.MysqlSqlDialect;
import org.apache.calcite.sql.type.SqlTypeName;

/** What MySQL and MariaDB are sent. */
final class Mysql {
  /** Zero, or an error that names its cause, since a division by zero would give NULL. */
  private static final String CHECKED =
      "IF($2 = 0 AND $1 IS NOT NULL, EXP(710 + $2 * LENGTH('Division by zero')) < 0, 0)";

  static final Product PRODUCT =
      new Product("MySQL")
          .withSyntax(MysqlSqlDialect.DEFAULT)
          .with(SUB_QUERIES, CORRELATION, SUB_QUERIES_IN_OUTER_JOINS, ROW_SUB_QUERIES)
          .with(QUANTIFIED_COMPARISONS, BOOLEAN_VALUES, TRUTH_TESTS, INSERTED_ROWS, TRANSACTIONS)
          .with(JAVA_TIME, DOUBLED_APOSTROPHES, CHECKED_LIST, TRIMS_CHAR, CORRELATES_PER_ROW)
          .with(JOINS_EXISTS, OFFSET_NEEDS_LIMIT, NO_LIMIT_IN_SUB_QUERY, ASSIGNS_IN_ORDER)
          .with(MISREADS_NESTED_KEYS, MISREADS_NEGATED_QUANTIFIERS)
          .withLimits(StatementLimits.NONE, 65_535, 4_000_000)
          .withType(SqlTypeName.TINYINT, "SIGNED")
          .withType(SqlTypeName.SMALLINT, "SIGNED")
          .withType(SqlTypeName.INTEGER, "SIGNED")
          .withType(SqlTypeName.BIGINT, "SIGNED")
          .withType(SqlTypeName.REAL, "FLOAT")
          .withType(SqlTypeName.DOUBLE, "DOUBLE")
          .withType(SqlTypeName.DECIMAL, "DECIMAL($p, $s)")
          .withType(SqlTypeName.TIME, "TIME(6)")
          .withType(SqlTypeName.TIMESTAMP, "DATETIME(6)")
          .withType(SqlTypeName.VARCHAR, "CHAR")
          .withType(SqlTypeName.UUID, "CHAR")
          .withType(SqlTypeName.BOOLEAN, "SIGNED")
          .withType(SqlTypeName.VARBINARY, "BINARY")
          .withColumns(SqlTypeName.SMALLINT, "YEAR")
          .withColumns(SqlTypeName.VARCHAR, "CHAR", "ENUM", "SET", "JSON")
          .withCalls(
              """
              number + number
              # A difference of unsigned integers would have to be positive.
              int - int => CAST($1 AS SIGNED) - CAST($2 AS SIGNED)
              number - number
              number * number
              - number
              ABS(number)
              RAND()
              int / positive => $1 DIV $2
              decimal / nonzero => CAST($1 AS DECIMAL(65, 30)) / $2
              float / nonzero
              MOD(exact, nonzero)
              int / int => $1 DIV $2 + {checked}
              exact / exact => CAST($1 AS DECIMAL(65, 30)) / $2 + {checked}
              number / number => $1 / $2 + {checked}
              MOD(exact, exact) => MOD($1, $2) + {checked}
              SIGN(number)
              FLOOR(decimal|float)
              CEIL(decimal|float)
              ROUND(decimal)
              ROUND(decimal, natural)
              TRUNCATE(decimal, natural)
              POWER(number, natural)
              EXP(number)

              text || text => CONCAT($1, $2)
              LOWER(text)
              UPPER(text) => UPPER(REPLACE($1, 'ß', 'SS'))
              CHAR_LENGTH(text)
              SUBSTRING(text FROM positive)
              SUBSTRING(text FROM positive FOR natural)
              SUBSTRING(text FROM int) => SUBSTRING($1, GREATEST($2, 1))
              POSITION(text IN text) =>
                LOCATE(CONVERT($1 USING utf8mb4) COLLATE utf8mb4_bin, CONVERT($2 USING utf8mb4))
              REPLACE(text, text, text)
              TRIM(both|leading|trailing blank FROM text)
              text LIKE word
              text LIKE text => $1 LIKE REPLACE($2, '!', '!!') ESCAPE '!'
              text LIKE text ESCAPE word

              EXTRACT(year|quarter|month|day FROM date|timestamp)
              EXTRACT(dow FROM date|timestamp) => DAYOFWEEK($2)
              EXTRACT(doy FROM date|timestamp) => DAYOFYEAR($2)
              EXTRACT(hour|minute|second FROM time|timestamp)
              FLOOR(timestamp TO day) => CAST(DATE($1) AS DATETIME)
              FLOOR(date TO month) => $1 - INTERVAL (DAY($1) - 1) DAY
              FLOOR(timestamp TO month) => CAST(DATE($1) - INTERVAL (DAY($1) - 1) DAY AS DATETIME)
              FLOOR(timestamp TO hour) => CAST(DATE($1) AS DATETIME) + INTERVAL HOUR($1) HOUR
              date + days => $1 + INTERVAL $2 DAY
              timestamp + span => $1 + INTERVAL ($2 * 1000) MICROSECOND
              date|timestamp + months => $1 + INTERVAL $2 MONTH

              CAST(int AS number)
              CAST(decimal|float AS int) => CAST(TRUNCATE($1, 0) AS SIGNED)
              CAST(decimal AS decimal) => CAST(TRUNCATE($1, $s) AS $2)
              CAST(double AS decimal) => CAST(TRUNCATE(CAST($1 AS DECIMAL(65, 30)), $s) AS $2)
              CAST(decimal|float AS float)
              # A cast would give the text a collation that clashes with a column's.
              CAST(int|date|uuid|text AS text) => CONCAT($1)
              CAST(decimal AS text) => CONCAT($1)
              CAST(text AS varchar) => LEFT($1, $p)
              CAST(text AS char) => RPAD($1, $p, ' ')
              CAST(char AS text) => $1
              CAST(date AS timestamp|seconds|millis)
              CAST(timestamp AS date)
              CAST(timestamp AS seconds) => $1 - INTERVAL MICROSECOND($1) MICROSECOND
              CAST(timestamp AS millis) => $1 - INTERVAL MOD(MICROSECOND($1), 1000) MICROSECOND
              EXACT_TEXT(text|char) => CAST(CONVERT($1 USING utf8mb4) AS BINARY)
              AT_MOST_ONE(int) => CASE WHEN $1 > 1 THEN (SELECT $1 UNION ALL SELECT 2) ELSE 1 END = 1

              COUNT() => COUNT(*)$w
              COUNT(value)
              MIN(ordered|boolean)
              MAX(ordered|boolean)
              SUM(number)
              AVG(int) => SUM($1)$w DIV COUNT($1)$w
              AVG(decimal) => CAST(SUM($1)$w AS DECIMAL(65, 30)) / COUNT($1)$w
              AVG(float)
              VAR_POP(int) => FLOOR(ROUND(VAR_POP($1 * 1E0)$w, 6))
              VAR_POP(decimal|float) => VAR_POP($1 * 1E0)$w
              VAR_SAMP(int) => FLOOR(ROUND(VAR_SAMP($1 * 1E0)$w, 6))
              VAR_SAMP(decimal|float) => VAR_SAMP($1 * 1E0)$w
              STDDEV_POP(int) => FLOOR(ROUND(STDDEV_POP($1 * 1E0)$w, 6))
              STDDEV_POP(decimal|float) => STDDEV_POP($1 * 1E0)$w
              STDDEV_SAMP(int) => FLOOR(ROUND(STDDEV_SAMP($1 * 1E0)$w, 6))
              STDDEV_SAMP(decimal|float) => STDDEV_SAMP($1 * 1E0)$w
              ROW_NUMBER()
              RANK()
              DENSE_RANK()
              NTILE(positive)
              FIRST_VALUE(value)
              LAST_VALUE(value)
              LAG(value)
              LAG(value, natural)
              LEAD(value)
              LEAD(value, natural)
              """
                  .replace("{checked}", CHECKED))
          .withCallsInChanges(
              """
              # In a change, a text that is no such value and a logarithm of zero are errors.
              CAST(text AS int|double|date|timestamp)
              CAST(text AS seconds) => CAST(LEFT($1, 19) AS DATETIME)
              CAST(text AS decimal) => CAST(TRUNCATE(CAST($1 AS DECIMAL(65, 30)), $s) AS $2)
              CAST(real AS decimal) => CAST(TRUNCATE(CAST($1 AS DECIMAL(65, 30)), $s) AS $2)
              ROUND(float) => CAST(ROUND(CAST($1 AS DECIMAL(65, 30))) AS DOUBLE)
              ROUND(float, natural) => CAST(ROUND(CAST($1 AS DECIMAL(65, 30)), $2) AS DOUBLE)
              POWER(number, number)
              SUBSTRING(text FROM int FOR int) =>
                SUBSTRING($1, GREATEST($2, 1), $3 + LEAST($2, 1) - 1)
              """);

  private Mysql() {}
}
