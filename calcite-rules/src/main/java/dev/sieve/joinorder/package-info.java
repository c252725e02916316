/** Orders the joins of a logical plan. Calls {@code plan} and {@code logical}. */
@NullMarked
package dev.sieve.joinorder;

import org.jspecify.annotations.NullMarked;
