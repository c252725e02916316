/**
 * Has a parameter count for the value that was bound to it. Calcite gives it the type of its
 * neighbour, and cuts the value to that. Calls {@code jdbc.run} and the runtime.
 */
@NullMarked
package dev.sieve.jdbc.parameters;

import org.jspecify.annotations.NullMarked;
