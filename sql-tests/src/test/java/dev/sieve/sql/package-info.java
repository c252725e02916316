/** Tests of the validator and the converter that a Quidem script cannot hold. */
@NullMarked
package dev.sieve.sql;

import org.jspecify.annotations.NullMarked;
