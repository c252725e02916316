package dev.sieve.runtime.scan.parquet.page;

import dev.sieve.runtime.vector.Column;

/** The values of a page that are not NULL. */
@FunctionalInterface
interface PageValues {
  Column slice(int first, int count);
}
