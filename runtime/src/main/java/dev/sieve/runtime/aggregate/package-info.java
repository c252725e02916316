/**
 * Ungrouped aggregates over batches, which spare a filter or a join from making a row for each of
 * its results. Calls {@code dev.sieve.runtime}, {@code batch} and {@code flow}.
 */
@NullMarked
package dev.sieve.runtime.aggregate;

import org.jspecify.annotations.NullMarked;
