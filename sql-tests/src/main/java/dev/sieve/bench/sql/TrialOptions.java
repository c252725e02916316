package dev.sieve.bench.sql;

import java.time.Duration;
import java.util.Map;
import java.util.Set;

/**
 * How a suite is tried.
 *
 * @param budget when timing stops. Every answer is checked first, however long that takes
 * @param stockLimit the time that stock has to plan a query, and again to run it
 * @param measures what is timed after the first run
 * @param properties more connection properties for Sieve
 * @param explain whether to print each query and its EXPLAIN ANALYZE at the end
 */
public record TrialOptions(
    Duration budget,
    Duration stockLimit,
    Set<Measure> measures,
    Map<String, String> properties,
    boolean explain) {}
