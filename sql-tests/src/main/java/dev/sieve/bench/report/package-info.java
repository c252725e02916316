/** Turns timings into Markdown tables. May call {@code bench.sql}. */
@NullMarked
package dev.sieve.bench.report;

import org.jspecify.annotations.NullMarked;
