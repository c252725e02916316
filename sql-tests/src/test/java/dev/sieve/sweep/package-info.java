/** Runs every operator of Calcite's tables on Sieve and on stock, with generated arguments. */
@NullMarked
package dev.sieve.sweep;

import org.jspecify.annotations.NullMarked;
