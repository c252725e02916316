/**
 * What one execution of a query shares among its operators: the settings, the memory budget, the
 * reasons to stop, and the counters. Calls linq4j and Guava; knows no planner.
 */
@NullMarked
package dev.sieve.runtime;

import org.jspecify.annotations.NullMarked;
