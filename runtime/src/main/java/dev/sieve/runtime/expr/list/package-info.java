/**
 * The items of an IN list, and how each becomes a member of the set for its type of key. Calls
 * {@code lookup}.
 */
@NullMarked
package dev.sieve.runtime.expr.list;

import org.jspecify.annotations.NullMarked;
