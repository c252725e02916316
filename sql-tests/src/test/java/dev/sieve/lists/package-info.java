/** Tests of IN lists, through SQL. */
@NullMarked
package dev.sieve.lists;

import org.jspecify.annotations.NullMarked;
