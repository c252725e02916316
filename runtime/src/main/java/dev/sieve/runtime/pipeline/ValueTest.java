package dev.sieve.runtime.pipeline;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A cheap test of one column that every wanted row passes. A source that is read a row at a time
 * skips the rows that fail it, which is much faster than sending each through the pipeline.
 *
 * @param mayPass takes the value as the table holds it
 */
public record ValueTest(int column, Predicate<@Nullable Object> mayPass) {}
