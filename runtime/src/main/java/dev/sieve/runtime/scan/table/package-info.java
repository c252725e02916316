/**
 * What all columnar tables share, whatever their format: dictionaries, samples, and the scan that
 * cuts chunks into batches and skips what no condition admits. Calls {@code scan} and {@code
 * pipeline}.
 */
@NullMarked
package dev.sieve.runtime.scan.table;

import org.jspecify.annotations.NullMarked;
