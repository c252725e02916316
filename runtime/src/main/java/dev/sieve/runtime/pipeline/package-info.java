/**
 * Moves batches between operators: from Calcite's rows and back to them, through a pipeline of
 * stages, on one thread or several. Calls {@code dev.sieve.runtime} and {@code batch}.
 */
@NullMarked
package dev.sieve.runtime.pipeline;

import org.jspecify.annotations.NullMarked;
