/**
 * JMH benchmarks of single operators, and the reports that run them. Calls the runtime directly,
 * with no SQL in between.
 */
@NullMarked
package dev.sieve.bench.jmh;

import org.jspecify.annotations.NullMarked;
