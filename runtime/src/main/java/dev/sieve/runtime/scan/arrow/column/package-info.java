/**
 * Arrow's memory layouts as columns that read their buffers in place, with checks that keep a
 * damaged or truncated file from crashing the JVM. Calls {@code vector}.
 */
@NullMarked
package dev.sieve.runtime.scan.arrow.column;

import org.jspecify.annotations.NullMarked;
