/** What the benchmarks share. May call the TPC packages and {@code dev.sieve.data}. */
@NullMarked
package dev.sieve.bench;

import org.jspecify.annotations.NullMarked;
