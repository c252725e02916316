package dev.sieve.runtime.join.probe;

import dev.sieve.runtime.expr.Condition;
import java.util.List;

/**
 * The part of a join's condition that the keys do not cover.
 *
 * @param condition over batches of pairs, which have the left row's fields and then the right row's
 * @param leftWidth where the right row's fields start
 * @param fields those that the condition reads, in ascending order
 */
public record Residual(Condition condition, int leftWidth, List<Integer> fields) {}
