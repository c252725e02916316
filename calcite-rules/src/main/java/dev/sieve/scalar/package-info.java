/**
 * The one owner of facts about scalar expressions: what a cast does, how a type compares and
 * hashes, and whether a call is pure or can fail. What it does not know is unsafe. Calls only
 * Calcite and the runtime.
 */
@NullMarked
package dev.sieve.scalar;

import org.jspecify.annotations.NullMarked;
