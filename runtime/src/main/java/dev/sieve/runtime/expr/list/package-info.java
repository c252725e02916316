/**
 * IN lists at run time: how an item becomes a member of a set, the set of each type, row values,
 * and the list as a condition over batches or as a function of one row. Calls {@code set}, {@code
 * batch}, {@code flow} and {@code compare}.
 */
@NullMarked
package dev.sieve.runtime.expr.list;

import org.jspecify.annotations.NullMarked;
