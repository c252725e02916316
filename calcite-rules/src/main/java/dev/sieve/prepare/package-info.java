/**
 * The phases in their order, and the program that runs them. Calls each package that has a phase.
 */
@NullMarked
package dev.sieve.prepare;

import org.jspecify.annotations.NullMarked;
