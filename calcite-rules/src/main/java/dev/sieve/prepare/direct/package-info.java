/** Makes the physical plan without Calcite's planner, where that would have nothing to choose. */
@NullMarked
package dev.sieve.prepare.direct;

import org.jspecify.annotations.NullMarked;
