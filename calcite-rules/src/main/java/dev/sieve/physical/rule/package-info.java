/**
 * The planner rules, and the program that runs them around Calcite's own. Calls {@code rel} and
 * {@code SieveConfig}.
 */
@NullMarked
package dev.sieve.physical.rule;

import org.jspecify.annotations.NullMarked;
