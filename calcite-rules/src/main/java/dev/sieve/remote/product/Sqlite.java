package dev.sieve.remote.product;

import static dev.sieve.remote.product.Capability.BOOLEAN_VALUES;
import static dev.sieve.remote.product.Capability.CHECKED_LIST;
import static dev.sieve.remote.product.Capability.CORRELATED_DERIVED_TABLES;
import static dev.sieve.remote.product.Capability.CORRELATES_PER_ROW;
import static dev.sieve.remote.product.Capability.CORRELATION;
import static dev.sieve.remote.product.Capability.DOUBLED_APOSTROPHES;
import static dev.sieve.remote.product.Capability.INSERTED_ROWS;
import static dev.sieve.remote.product.Capability.NULL_ORDER;
import static dev.sieve.remote.product.Capability.OFFSET_NEEDS_LIMIT;
import static dev.sieve.remote.product.Capability.ROW_SUB_QUERIES;
import static dev.sieve.remote.product.Capability.SUB_QUERIES;
import static dev.sieve.remote.product.Capability.TAKES_FIRST_ROW;
import static dev.sieve.remote.product.Capability.TRANSACTIONS;
import static dev.sieve.remote.product.Capability.TRIMS_CHAR;
import static dev.sieve.remote.product.Capability.TRUTH_TESTS;
import static dev.sieve.remote.product.Capability.UNTYPED_DATES;
import static dev.sieve.remote.product.Capability.VALUES_IN_UNION;
import static dev.sieve.remote.product.Capability.WIDE_INTEGERS;

import org.apache.calcite.sql.dialect.SqliteSqlDialect;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * What SQLite is sent. It has no exact decimals, and no dates. Nor has it a function that raises an
 * error, but its complaint about a bad JSON path repeats the path.
 */
final class Sqlite {
  static final Product PRODUCT =
      new Product("SQLite")
          // Without a version, the dialect takes no outer join.
          .withSyntax(
              new SqliteSqlDialect(SqliteSqlDialect.DEFAULT_CONTEXT.withDatabaseMajorVersion(3)))
          .with(
              SUB_QUERIES,
              CORRELATION,
              CORRELATED_DERIVED_TABLES,
              ROW_SUB_QUERIES,
              BOOLEAN_VALUES,
              TRUTH_TESTS)
          .with(NULL_ORDER, INSERTED_ROWS, VALUES_IN_UNION, TRANSACTIONS, DOUBLED_APOSTROPHES)
          .with(CHECKED_LIST, TRIMS_CHAR, UNTYPED_DATES, CORRELATES_PER_ROW, TAKES_FIRST_ROW)
          .with(OFFSET_NEEDS_LIMIT)
          .withLimits(StatementLimits.NONE, 32_766, 1_000_000)
          .withType(SqlTypeName.DOUBLE, "REAL")
          .withType(SqlTypeName.VARCHAR, "TEXT")
          .withType(SqlTypeName.VARBINARY, "BLOB")
          .withLiteral(SqlTypeName.DATE, "'%s'")
          .withLiteral(SqlTypeName.TIME, "'%s'")
          .withLiteral(SqlTypeName.TIMESTAMP, "'%s'")
          .withColumns(SqlTypeName.VARBINARY, "BLOB")
          .withColumns(SqlTypeName.VARCHAR, "VARCHAR", "CHAR", "NVARCHAR", "NCHAR", "CHARACTER")
          .with(WIDE_INTEGERS)
          .withCalls(
              """
              int|double + int|double
              int|double - int|double
              int|double * int|double
              double + decimal
              double - decimal
              double * decimal
              decimal + double
              decimal - double
              decimal * double
              - int|double
              ABS(int|double)
              int / positive
              double / nonzero => CAST($1 AS REAL) / $2
              int / int => CASE WHEN $2 = 0 AND $1 IS NOT NULL
                THEN JSON_EXTRACT('0', 'Division by zero') ELSE $1 / $2 END
              int|double / int|double => CASE WHEN $2 = 0 AND $1 IS NOT NULL
                THEN JSON_EXTRACT('0', 'Division by zero') ELSE CAST($1 AS REAL) / $2 END
              MOD(int, positive) => $1 % $2
              MOD(int, int) => CASE WHEN $2 = 0 AND $1 IS NOT NULL
                THEN JSON_EXTRACT('0', 'Division by zero') ELSE $1 % $2 END
              FLOOR(double)
              CEIL(double)

              text || text
              CHAR_LENGTH(text) => LENGTH($1)
              SUBSTRING(text FROM positive FOR natural) => SUBSTR($1, $2, $3)
              SUBSTRING(text FROM int) => SUBSTR($1, MAX($2, 1))
              POSITION(text IN text) => INSTR($2, $1)
              REPLACE(text, text, text) => CASE WHEN $3 IS NOT NULL THEN REPLACE($1, $2, $3) END
              TRIM(both blank FROM text) => TRIM($3)
              TRIM(leading blank FROM text) => LTRIM($3)
              TRIM(trailing blank FROM text) => RTRIM($3)
              # Its own LIKE ignores case, whatever the collation.
              text LIKE text => $1 GLOB REPLACE(REPLACE(REPLACE(REPLACE(REPLACE($2,
                '[', '[[]'), '*', '[*]'), '?', '[?]'), '%', '*'), '_', '?')

              CAST(int|double AS int) => CAST($1 AS INTEGER)
              CAST(int|double AS double)
              CAST(int|text AS text)
              CAST(text AS varchar) => SUBSTR($1, 1, $p)
              CAST(char|date AS text) => $1
              EXACT_TEXT(text|char) => CAST($1 AS BLOB)
              AT_MOST_ONE(int) => CASE WHEN $1 > 1
                THEN JSON_EXTRACT('0', 'A scalar sub-query has more than one row') ELSE 1 END = 1

              COUNT() => COUNT(*)$w
              COUNT(value)
              MIN(int|double|text|char|boolean)
              MAX(int|double|text|char|boolean)
              SUM(int|double)
              AVG(int) => SUM($1)$w / COUNT($1)$w
              AVG(double)
              """)
          .withCalls(StandardCalls.WINDOWS)
          .withCallsInChanges(
              """
              number + number
              number - number
              number * number
              number / nonzero => CAST($1 AS REAL) / $2
              CAST(decimal AS double)
              CAST(int AS decimal) => $1
              ROUND(double|decimal)
              ROUND(double|decimal, natural)
              # It knows the case of ASCII letters only.
              UPPER(text) => CASE WHEN LENGTH($1) < LENGTH(CAST($1 AS BLOB))
                THEN JSON_EXTRACT('0', 'UPPER of text that is not ASCII') ELSE UPPER($1) END
              LOWER(text) => CASE WHEN LENGTH($1) < LENGTH(CAST($1 AS BLOB))
                THEN JSON_EXTRACT('0', 'LOWER of text that is not ASCII') ELSE LOWER($1) END
              CAST(text AS int) => CASE WHEN CAST(CAST($1 AS INTEGER) AS TEXT) <> TRIM($1)
                THEN JSON_EXTRACT('0', 'A text is no integer') ELSE CAST($1 AS INTEGER) END
              CAST(text AS date) => CASE WHEN DATE($1) IS NOT $1
                THEN JSON_EXTRACT('0', 'A text is no date') ELSE $1 END
              SUBSTRING(text FROM int FOR int) => SUBSTR($1, MAX($2, 1), MAX($3 + MIN($2, 1) - 1, 0))
              """);

  private Sqlite() {}
}
