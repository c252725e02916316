/**
 * The one way in which joins, groupings and windows split rows on disk. Calls {@code hash}, {@code
 * pipeline}, {@code spill} and {@code store}.
 */
@NullMarked
package dev.sieve.runtime.partition;

import org.jspecify.annotations.NullMarked;
