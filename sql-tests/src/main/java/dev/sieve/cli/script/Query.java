package dev.sieve.cli.script;

import org.jspecify.annotations.Nullable;

/**
 * One query of a workload.
 *
 * @param uncut the query without its outermost LIMIT, OFFSET and FETCH, or null if it has none
 */
public record Query(String name, String sql, @Nullable String uncut) {}
