/**
 * Expressions and conditions over batches, and the operators that filter and project. Calls {@code
 * vector} and {@code pipeline}.
 */
@NullMarked
package dev.sieve.runtime.expr;

import org.jspecify.annotations.NullMarked;
