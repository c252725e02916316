/**
 * The order of values, and the one sort. {@link dev.sieve.runtime.sort.RowOrder} orders rows that
 * are in memory, and {@link dev.sieve.runtime.sort.Sorter} keeps rows for it, in runs on disk if it
 * must. Calls {@code vector}, {@code store}, {@code pipeline} and {@code spill}.
 */
@NullMarked
package dev.sieve.runtime.sort;

import org.jspecify.annotations.NullMarked;
