/**
 * What all phases of planning share: the context of a statement, and the means to search and
 * rewrite a plan. Calls Calcite, and the runtime's stop signal.
 */
@NullMarked
package dev.sieve.logical.context;

import org.jspecify.annotations.NullMarked;
