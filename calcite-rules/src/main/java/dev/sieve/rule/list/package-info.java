/** The rules for IN lists. Calls {@code rel}, {@code rule} and {@code SieveConfig}. */
@NullMarked
package dev.sieve.rule.list;

import org.jspecify.annotations.NullMarked;
