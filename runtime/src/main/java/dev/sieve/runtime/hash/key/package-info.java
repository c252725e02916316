/** How each type of key is hashed, compared and stored. Calls {@code vector} and {@code memory}. */
@NullMarked
package dev.sieve.runtime.hash.key;

import org.jspecify.annotations.NullMarked;
