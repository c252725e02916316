/** The benchmarks, and the command that runs them. */
@NullMarked
package dev.sieve.bench;

import org.jspecify.annotations.NullMarked;
