/**
 * The cache of compiled plans, and the proof that a cached plan is the one that planning would give
 * now. It knows Calcite's schemas, and nothing of what a plan holds.
 */
@NullMarked
package dev.sieve.prepare.cache;

import org.jspecify.annotations.NullMarked;
