/**
 * What Arrow's and Parquet's tables share on Calcite's side: the table, its SQL types, its scan,
 * and the schema of a directory. It knows neither format.
 */
@NullMarked
package dev.sieve.files;

import org.jspecify.annotations.NullMarked;
