/**
 * What the whole runtime shares: its settings, its exception, and resources to close. Calls Guava,
 * and knows no planner.
 */
@NullMarked
package dev.sieve.runtime;

import org.jspecify.annotations.NullMarked;
