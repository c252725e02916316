/**
 * Connects Sieve's nodes to Calcite's code generation. Only accessors and scalar expressions are
 * generated; the loops are the runtime's. Calls the runtime and Calcite, and no particular node.
 */
@NullMarked
package dev.sieve.codegen;

import org.jspecify.annotations.NullMarked;
