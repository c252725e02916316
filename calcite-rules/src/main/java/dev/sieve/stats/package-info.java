/**
 * Estimates of rows and columns, and the interface through which a table gives its own. They are
 * hints: no answer depends on them. Calls {@code plan} and {@code logical}.
 */
@NullMarked
package dev.sieve.stats;

import org.jspecify.annotations.NullMarked;
