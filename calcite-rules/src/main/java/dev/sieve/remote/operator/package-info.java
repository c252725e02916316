/** The operators and the node that stand only in a tree that a database is sent. */
@NullMarked
package dev.sieve.remote.operator;

import org.jspecify.annotations.NullMarked;
