/**
 * The contract of a scan: its columns, its predicates, and the filters that operators above hand
 * down. Calls {@code expr} and {@code pipeline}.
 */
@NullMarked
package dev.sieve.runtime.scan;

import org.jspecify.annotations.NullMarked;
