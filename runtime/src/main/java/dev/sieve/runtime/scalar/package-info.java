/** Functions of single values, which generated code calls. Calls nothing else of Sieve. */
@NullMarked
package dev.sieve.runtime.scalar;

import org.jspecify.annotations.NullMarked;
