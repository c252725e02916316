/**
 * Scans of Parquet files: their footers and schemas, their statistics, and nested values. With
 * {@code page}, it is the only part of the runtime that needs Parquet's jars. Calls {@code page},
 * {@code files} and {@code table}.
 */
@NullMarked
package dev.sieve.runtime.scan.parquet;

import org.jspecify.annotations.NullMarked;
