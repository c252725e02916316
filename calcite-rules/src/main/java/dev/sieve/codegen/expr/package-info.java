/**
 * Compiles Calcite's row expressions to Sieve's kernels, and what has no kernel to Calcite's
 * generated code. Calls {@code codegen} and {@code runtime.expr}.
 */
@NullMarked
package dev.sieve.codegen.expr;

import org.jspecify.annotations.NullMarked;
