/** The rules for IN lists. Calls {@code rel}, {@code rule} and {@code SieveConfig}. */
@NullMarked
package dev.sieve.list.rule;

import org.jspecify.annotations.NullMarked;
