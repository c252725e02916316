package dev.sieve.remote.product;

import static dev.sieve.remote.product.Capability.BOOLEAN_VALUES;
import static dev.sieve.remote.product.Capability.CORRELATION;
import static dev.sieve.remote.product.Capability.DISTINCT_FROM;
import static dev.sieve.remote.product.Capability.DOUBLED_APOSTROPHES;
import static dev.sieve.remote.product.Capability.INSERTED_ROWS;
import static dev.sieve.remote.product.Capability.JAVA_TIME;
import static dev.sieve.remote.product.Capability.SUB_QUERIES;
import static dev.sieve.remote.product.Capability.TRANSACTIONS;

import org.apache.calcite.sql.type.SqlTypeName;

/** What HSQLDB is sent. */
final class Hsqldb {
  static final Product PRODUCT =
      new Product("HSQLDB")
          .with(SUB_QUERIES, CORRELATION, BOOLEAN_VALUES, DISTINCT_FROM, INSERTED_ROWS)
          .with(TRANSACTIONS, JAVA_TIME, DOUBLED_APOSTROPHES)
          .withLimits(StatementLimits.NONE, StatementLimits.NONE, StatementLimits.NONE)
          .withType(SqlTypeName.VARCHAR, "LONGVARCHAR")
          .withLiteral(SqlTypeName.UUID, "CAST('%s' AS UUID)")
          .withCalls(
              """
              int / int
              MOD(int, int)
              text || text
              CHAR_LENGTH(text)
              SUBSTRING(text FROM positive FOR natural)
              text LIKE text
              EXTRACT(year|month|day FROM date|timestamp)
              CAST(int AS text)
              CAST(date AS timestamp|seconds|millis)
              CAST(timestamp AS date)
              """)
          .withCalls(StandardCalls.BASICS);

  private Hsqldb() {}
}
