/** What an execution of a query did, as listeners and EXPLAIN ANALYZE get it. Calls nothing. */
@NullMarked
package dev.sieve.profile;

import org.jspecify.annotations.NullMarked;
