/**
 * The scalar functions that stand in for the ones that Calcite gets wrong. Generated code calls
 * them, with values in Calcite's internal form.
 */
@NullMarked
package dev.sieve.runtime.scalar.corrected;

import org.jspecify.annotations.NullMarked;
