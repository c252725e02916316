/** The suites: their data, their queries and their engines. May call {@code bench.sql}. */
@NullMarked
package dev.sieve.bench.suite;

import org.jspecify.annotations.NullMarked;
