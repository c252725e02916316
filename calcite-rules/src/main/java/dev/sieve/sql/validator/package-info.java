/**
 * The faults of Calcite's validator, which are mended in the parse tree while it is validated.
 * Calls only Calcite.
 */
@NullMarked
package dev.sieve.sql.validator;

import org.jspecify.annotations.NullMarked;
