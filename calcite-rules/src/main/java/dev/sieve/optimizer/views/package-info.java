/** Has materialised views and lattices serve the plans of Sieve's. Calls {@code logical}. */
@NullMarked
package dev.sieve.optimizer.views;

import org.jspecify.annotations.NullMarked;
