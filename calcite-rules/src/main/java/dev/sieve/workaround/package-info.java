/**
 * One class for each fault of Calcite that Sieve steps around. Calls {@code plan} and {@code
 * logical}.
 */
@NullMarked
package dev.sieve.workaround;

import org.jspecify.annotations.NullMarked;
