/**
 * Arrow data as Calcite tables: {@link dev.sieve.arrow.ArrowSchemaFactory} for a directory of
 * files, {@link dev.sieve.arrow.ArrowTable} for a host's own data, and the node that scans their
 * columns. Calls {@code runtime.scan.arrow}, {@code physical}, {@code stats} and {@code finetime}.
 * Arrow's jars are needed only once such a table exists.
 */
@NullMarked
package dev.sieve.arrow;

import org.jspecify.annotations.NullMarked;
