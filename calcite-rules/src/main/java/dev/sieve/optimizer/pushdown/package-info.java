/**
 * Moves filters toward the scans, and drops unused columns. Calls {@code plan}, {@code logical},
 * {@code scalar}, {@code stats} and {@code physical}.
 */
@NullMarked
package dev.sieve.optimizer.pushdown;

import org.jspecify.annotations.NullMarked;
