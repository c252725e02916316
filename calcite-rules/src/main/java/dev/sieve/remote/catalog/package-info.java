/**
 * The columns of remote tables, with the types that their values really have. Calls {@code
 * remote.product} and {@code logical}.
 */
@NullMarked
package dev.sieve.remote.catalog;

import org.jspecify.annotations.NullMarked;
