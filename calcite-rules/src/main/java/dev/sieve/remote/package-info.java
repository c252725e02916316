/**
 * Decides which parts of a plan remote databases run, and has the nodes that stand for them. Calls
 * its sub-packages, {@code logical}, {@code list} and {@code codegen}.
 */
@NullMarked
package dev.sieve.remote;

import org.jspecify.annotations.NullMarked;
