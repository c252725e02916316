/**
 * The faults of Calcite's validator with windows, which are mended in the parse tree while it is
 * validated. Calls only Calcite.
 */
@NullMarked
package dev.sieve.sql.windows;

import org.jspecify.annotations.NullMarked;
