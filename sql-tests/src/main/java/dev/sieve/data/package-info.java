/** Tables for the command, the benchmarks and the tests. May call Calcite, Arrow and Sieve. */
@NullMarked
package dev.sieve.data;

import org.jspecify.annotations.NullMarked;
