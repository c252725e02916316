package dev.sieve.remote.product;

import static dev.sieve.remote.product.Capability.BOOLEAN_VALUES;
import static dev.sieve.remote.product.Capability.INSERTED_ROWS;
import static dev.sieve.remote.product.Capability.NULL_ORDER;

import org.apache.calcite.sql.type.SqlTypeName;

/** What Spark is sent. It reads a doubled apostrophe as two literals, so text with one is bound. */
final class Spark {
  static final Product PRODUCT =
      new Product("Spark")
          .with(BOOLEAN_VALUES, NULL_ORDER, INSERTED_ROWS)
          .withType(SqlTypeName.VARCHAR, "STRING")
          .withCalls(
              """
              number + number
              number - number
              number * number
              - number
              ABS(number)
              float / nonzero
              LOWER(text)
              UPPER(text)
              text LIKE word
              CAST(int AS number)
              CAST(decimal|float AS double)
              COUNT() => COUNT(*)$w
              COUNT(value)
              MIN(ordered)
              MAX(ordered)
              SUM(number)
              AVG(float)
              int / positive => $1 DIV $2
              MOD(int, positive) => $1 % $2
              text || text => CONCAT($1, $2)
              CHAR_LENGTH(text)
              SUBSTRING(text FROM positive FOR natural) => SUBSTRING($1, $2, $3)
              EXTRACT(year|quarter|month|day FROM date|timestamp)
              CAST(decimal|float AS int)
              CAST(timestamp AS date)
              AVG(int) => SUM($1)$w DIV COUNT($1)$w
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
              LAG(value, natural, value)
              LEAD(value, natural, value)
              """);

  private Spark() {}
}
