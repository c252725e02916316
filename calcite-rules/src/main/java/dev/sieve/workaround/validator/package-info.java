/**
 * The faults of Calcite's validator, which are mended in the parse tree while it is validated.
 * Calls only Calcite.
 */
@NullMarked
package dev.sieve.workaround.validator;

import org.jspecify.annotations.NullMarked;
