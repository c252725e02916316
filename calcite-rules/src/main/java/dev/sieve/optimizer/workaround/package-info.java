/**
 * One class for each fault of Calcite that Sieve steps around. Each says what the fault is, and a
 * test in {@code workarounds.iq} or {@code PlannerFaultsTest} fails once Calcite no longer has it.
 * {@code Mending} says when each is applied. Calls its sub-packages, {@code recursion}, {@code
 * plan}, {@code logical} and the runtime.
 */
@NullMarked
package dev.sieve.optimizer.workaround;

import org.jspecify.annotations.NullMarked;
