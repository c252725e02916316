/** Join order, filter placement and shared tables: their answers and their plans. */
@NullMarked
package dev.sieve.ordering;

import org.jspecify.annotations.NullMarked;
