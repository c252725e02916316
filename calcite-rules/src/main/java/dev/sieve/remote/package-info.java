/**
 * Decides which parts of a plan go to a remote database, and has their nodes. Calls its
 * sub-packages, {@code logical}, {@code scalar} and {@code codegen}.
 */
@NullMarked
package dev.sieve.remote;

import org.jspecify.annotations.NullMarked;
