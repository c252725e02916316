package dev.sieve.runtime.aggregate;

import dev.sieve.runtime.vector.KeyType;

/**
 * A column whose values tell groups apart.
 *
 * @param name for errors
 */
public record GroupKey(int column, KeyType type, String name) {}
