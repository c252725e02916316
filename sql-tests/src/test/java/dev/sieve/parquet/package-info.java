/** Parquet files, and what they share with Arrow's: folders and skipping. */
@NullMarked
package dev.sieve.parquet;

import org.jspecify.annotations.NullMarked;
