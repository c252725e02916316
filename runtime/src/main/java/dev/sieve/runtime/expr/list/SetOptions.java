package dev.sieve.runtime.expr.list;

import dev.sieve.runtime.set.Strategy;
import org.jspecify.annotations.Nullable;

/**
 * What decides a set's representation, besides its members.
 *
 * @param forced the strategy to use if it admits the members
 * @param columnar whether the keys lie in buffers, so that strings are best tested as bytes
 */
public record SetOptions(@Nullable Strategy forced, boolean columnar) {}
