package dev.sieve.remote.product;

import static dev.sieve.remote.product.Capability.CORRELATION;
import static dev.sieve.remote.product.Capability.DOUBLED_APOSTROPHES;
import static dev.sieve.remote.product.Capability.GROUPING_SETS;
import static dev.sieve.remote.product.Capability.NULL_ORDER;
import static dev.sieve.remote.product.Capability.QUANTIFIED_COMPARISONS;
import static dev.sieve.remote.product.Capability.ROW_SUB_QUERIES;
import static dev.sieve.remote.product.Capability.SUB_QUERIES;
import static dev.sieve.remote.product.Capability.TRANSACTIONS;

/**
 * What Oracle is sent. It takes an empty string for NULL, so it is sent no function that makes one.
 */
final class Oracle {
  static final Product PRODUCT =
      new Product("Oracle")
          .with(SUB_QUERIES, CORRELATION, ROW_SUB_QUERIES, QUANTIFIED_COMPARISONS, GROUPING_SETS)
          .with(NULL_ORDER, TRANSACTIONS, DOUBLED_APOSTROPHES)
          .withLimits(1_000, 65_535, 1_000_000)
          .withCalls(
              """
              int / int => TRUNC($1 / $2)
              number / number
              MOD(exact, nonzero)
              FLOOR(decimal|float)
              CEIL(decimal|float)
              ROUND(decimal, natural)
              CHAR_LENGTH(text) => LENGTH($1)
              text LIKE text
              EXTRACT(year|month|day FROM date|timestamp)
              CAST(decimal|float AS int) => TRUNC($1)
              CAST(decimal AS decimal) => TRUNC($1, $s)
              AVG(int) => TRUNC(AVG($1)$w)
              AVG(decimal)
              """)
          .withCalls(StandardCalls.BASICS)
          .withCalls(StandardCalls.WINDOWS);

  private Oracle() {}
}
