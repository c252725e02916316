/** Window functions on many rows, and their plans. The small cases are in a Quidem script. */
@NullMarked
package dev.sieve.windows;

import org.jspecify.annotations.NullMarked;
