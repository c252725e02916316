/**
 * The {@code sieve} command: its options, messages and exit codes. May call its sub-packages, the
 * test data and the benchmarks.
 */
@NullMarked
package dev.sieve.cli;

import org.jspecify.annotations.NullMarked;
