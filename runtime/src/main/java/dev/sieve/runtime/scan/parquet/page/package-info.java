/**
 * The pages of one Parquet column: finding, decompressing and decoding them. Every size that a file
 * claims is checked before it is used.
 */
@NullMarked
package dev.sieve.runtime.scan.parquet.page;

import org.jspecify.annotations.NullMarked;
