/** The threads that all queries of a JVM share. Calls no other package. */
@NullMarked
package dev.sieve.runtime.threads;

import org.jspecify.annotations.NullMarked;
