/**
 * What all phases of planning share: the context of a statement, and the means to search and
 * rewrite a plan. Calls only Calcite and {@code SieveConfig}.
 */
@NullMarked
package dev.sieve.plan;

import org.jspecify.annotations.NullMarked;
