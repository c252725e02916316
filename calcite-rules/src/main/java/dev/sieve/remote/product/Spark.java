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
              int / positive => $1 DIV $2
              MOD(int, positive) => $1 % $2
              text || text => CONCAT($1, $2)
              CHAR_LENGTH(text)
              SUBSTRING(text FROM positive FOR natural) => SUBSTRING($1, $2, $3)
              EXTRACT(year|quarter|month|day FROM date|timestamp)
              CAST(decimal|float AS int)
              CAST(timestamp AS date)
              AVG(int) => SUM($1)$w DIV COUNT($1)$w
              """)
          .withCalls(StandardCalls.BASICS)
          .withCalls(StandardCalls.WINDOWS);

  private Spark() {}
}
