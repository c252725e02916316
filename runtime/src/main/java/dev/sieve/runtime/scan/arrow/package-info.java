/**
 * Scans of Arrow data: IPC files, a host's vectors and a host's readers. With {@code column}, it is
 * the only part of the runtime that needs Arrow's jars. Calls {@code column}, {@code scan} and
 * {@code pipeline}.
 */
@NullMarked
package dev.sieve.runtime.scan.arrow;

import org.jspecify.annotations.NullMarked;
