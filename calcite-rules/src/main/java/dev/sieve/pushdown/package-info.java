/** Moves filters toward the scans. Calls {@code plan} and {@code logical}. */
@NullMarked
package dev.sieve.pushdown;

import org.jspecify.annotations.NullMarked;
