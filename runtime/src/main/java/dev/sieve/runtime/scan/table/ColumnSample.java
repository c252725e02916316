package dev.sieve.runtime.scan.table;

import com.google.common.collect.Range;
import org.jspecify.annotations.Nullable;

/**
 * What a sample says about a column.
 *
 * @param distinct an estimate of the different values in the whole column, NULL not among them
 * @param range the least and the greatest number that was seen, if the values are numbers
 */
public record ColumnSample(double distinct, double nullShare, @Nullable Range<Double> range) {}
