/**
 * Supervises the executions of a compiled plan: stops them, closes them, and tells listeners. May
 * call {@code profile}, {@code codegen}, {@code stats} and the runtime.
 */
@NullMarked
package dev.sieve.jdbc.run;

import org.jspecify.annotations.NullMarked;
