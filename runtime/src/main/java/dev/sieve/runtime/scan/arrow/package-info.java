/**
 * Arrow data as batches: IPC files, a host's vectors and a host's readers, each read lazily in its
 * own buffers. The only part of the runtime that needs Arrow's jars. Calls {@code batch}, {@code
 * flow} and {@code dev.sieve.runtime}.
 */
@NullMarked
package dev.sieve.runtime.scan.arrow;

import org.jspecify.annotations.NullMarked;
