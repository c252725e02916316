/** Parquet files and folders as tables. Its jars are optional dependencies of Sieve. */
@NullMarked
package dev.sieve.parquet;

import org.jspecify.annotations.NullMarked;
