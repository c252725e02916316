package dev.sieve.runtime.join;

import dev.sieve.runtime.pipeline.Operator;
import java.util.List;

/**
 * One input of a join.
 *
 * @param width how many of the operator's columns belong to the join's output; computed keys follow
 * @param used the columns that the keys, the residual or the join's consumer read, in ascending
 *     order
 * @param expectedRows the number of rows by statistics, or zero if they do not tell
 */
public record JoinInput(Operator operator, int width, List<Integer> used, int expectedRows) {}
