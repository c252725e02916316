/**
 * Sieve's logical nodes, and the means to make and inspect logical plans exactly as asked. Calls
 * {@code plan}, {@code stats}, and {@code physical} to implement its nodes.
 */
@NullMarked
package dev.sieve.logical;

import org.jspecify.annotations.NullMarked;
