/**
 * The logical phases, one package for each. They may call {@code remote}, {@code physical} and what
 * lies below those.
 */
@NullMarked
package dev.sieve.optimizer;

import org.jspecify.annotations.NullMarked;
