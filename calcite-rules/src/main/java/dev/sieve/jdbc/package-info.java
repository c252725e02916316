/**
 * Hooks Sieve into the preparing of a statement. Calls {@code sql}, {@code rule} and {@code rel}.
 */
@NullMarked
package dev.sieve.jdbc;

import org.jspecify.annotations.NullMarked;
