package dev.sieve.remote.product;

import static dev.sieve.remote.product.Capability.BOOLEAN_VALUES;
import static dev.sieve.remote.product.Capability.INSERTED_ROWS;

/** What a product without a file of its own is sent. It gets joins in place of sub-queries. */
final class UnknownProduct {
  static final Product PRODUCT =
      new Product("an unknown product")
          .with(BOOLEAN_VALUES, INSERTED_ROWS)
          .withCalls(
              """
              ROW_NUMBER()
              RANK()
              DENSE_RANK()
              """)
          .withCalls(StandardCalls.BASICS);

  private UnknownProduct() {}
}
