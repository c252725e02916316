/**
 * Estimates of rows and columns, and the interface through which a table gives its own. They are
 * hints: no answer depends on them. Calls {@code scalar} and {@code list}.
 */
@NullMarked
package dev.sieve.logical.stats;

import org.jspecify.annotations.NullMarked;
