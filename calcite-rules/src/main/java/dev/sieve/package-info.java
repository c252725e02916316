/** Sieve's public API: the driver, its settings, and the rules for hosts with their own planner. */
@NullMarked
package dev.sieve;

import org.jspecify.annotations.NullMarked;
