/** The faults of Calcite's planner rules and metadata. Calls {@code plan} and {@code logical}. */
@NullMarked
package dev.sieve.optimizer.workaround.planner;

import org.jspecify.annotations.NullMarked;
