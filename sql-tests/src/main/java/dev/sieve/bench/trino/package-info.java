/**
 * Compares Sieve with stock Calcite in front of a Trino cluster, for {@code sql-tests/trino/check}.
 */
@NullMarked
package dev.sieve.bench.trino;

import org.jspecify.annotations.NullMarked;
