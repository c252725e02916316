/** Holds the answers of queries and decides whether two agree. May call JDBC and Guava. */
@NullMarked
package dev.sieve.cli.answer;

import org.jspecify.annotations.NullMarked;
