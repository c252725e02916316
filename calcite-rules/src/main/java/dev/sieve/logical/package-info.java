/**
 * The logical join of Sieve, and the means to make logical nodes and expressions exactly as asked.
 * Calls {@code plan} and {@code physical}.
 */
@NullMarked
package dev.sieve.logical;

import org.jspecify.annotations.NullMarked;
