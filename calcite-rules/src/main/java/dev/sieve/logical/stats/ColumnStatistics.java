package dev.sieve.logical.stats;

import com.google.common.collect.Range;
import org.jspecify.annotations.Nullable;

/**
 * What a table estimates about one of its columns. It is only a hint, so a sample will do.
 *
 * @param distinct the number of distinct values in the whole column, NULL not among them
 * @param nullShare the share of the rows that are NULL, from 0 to 1
 * @param range the closed range from the least value to the greatest, or null if it is not known or
 *     the type has none. A number counts at face value, so a DECIMAL 1.50 is 1.5. A DATE counts in
 *     days since 1970, a TIMESTAMP in milliseconds since 1970, a TIME in milliseconds
 */
public record ColumnStatistics(double distinct, double nullShare, @Nullable Range<Double> range) {}
