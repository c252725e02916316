/**
 * The types of stored columns, whatever their format: how the types of several files widen, and how
 * stored values become Calcite's. Calls {@code vector}.
 */
@NullMarked
package dev.sieve.runtime.scan.types;

import org.jspecify.annotations.NullMarked;
