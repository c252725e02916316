/** Measures how long statements with long IN lists take to prepare. Calls the driver over JDBC. */
@NullMarked
package dev.sieve.bench.lists;

import org.jspecify.annotations.NullMarked;
