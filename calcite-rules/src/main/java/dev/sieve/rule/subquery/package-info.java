/** The rules that turn sub-queries into joins. Calls {@code rel} and {@code SieveConfig}. */
@NullMarked
package dev.sieve.rule.subquery;

import org.jspecify.annotations.NullMarked;
