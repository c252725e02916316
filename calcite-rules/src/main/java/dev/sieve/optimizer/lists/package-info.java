/**
 * The rules for IN lists. Calls {@code list}, {@code physical}, {@code remote}, {@code workaround}
 * and {@code plan}.
 */
@NullMarked
package dev.sieve.optimizer.lists;

import org.jspecify.annotations.NullMarked;
