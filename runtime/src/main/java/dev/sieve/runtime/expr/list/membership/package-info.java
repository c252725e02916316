/**
 * An IN list as a three-valued test of batches or of one row, on single values or on rows. Calls
 * {@code list}, {@code lookup}, {@code expr} and {@code pipeline}.
 */
@NullMarked
package dev.sieve.runtime.expr.list.membership;

import org.jspecify.annotations.NullMarked;
