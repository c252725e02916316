/**
 * Times that are finer than Calcite's milliseconds. A plan carries them as exact decimals, which
 * every operator can compare, join, group, sort and spill. Calls {@code list}, {@code logical},
 * {@code codegen} and {@code plan}.
 */
@NullMarked
package dev.sieve.optimizer.finetime;

import org.jspecify.annotations.NullMarked;
