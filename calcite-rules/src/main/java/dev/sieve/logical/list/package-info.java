/**
 * An IN list as an expression: how items compare with a key, the operator that holds their set, and
 * the way back to plain comparisons. Calls {@code codegen} and the runtime.
 */
@NullMarked
package dev.sieve.logical.list;

import org.jspecify.annotations.NullMarked;
