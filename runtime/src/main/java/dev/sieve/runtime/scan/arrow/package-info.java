/**
 * Scans of Arrow data: IPC files, and a host's vectors, readers and storage. With {@code column},
 * it is the only part of the runtime that needs Arrow's jars. Calls {@code column}, {@code files}
 * and {@code table}.
 */
@NullMarked
package dev.sieve.runtime.scan.arrow;

import org.jspecify.annotations.NullMarked;
