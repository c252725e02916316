package dev.sieve.runtime.recursion;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.pipeline.Source;
import dev.sieve.runtime.spill.SpilledColumns;
import dev.sieve.runtime.vector.KeyType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a seed, then those that a step makes of them, and so on until a round adds none. A
 * row is handed on as soon as it is made, so a LIMIT ends a recursion that would not end by itself.
 *
 * @param workTable through which the step reads the rows of the round before
 * @param keys if rows that have come before are dropped, how to compare each column. One without a
 *     type is compared by its values' {@code equals}
 * @param maxSteps how often the step may run, or -1 for no limit
 * @param fedBack if the step only filters, projects and joins each row of the work table, its joins
 *     as {@link Context#fedBack} has them. It may then stay open from round to round
 */
public record RecursionOperator(
    int nodeId,
    Operator seed,
    Operator step,
    WorkTableOperator workTable,
    SpilledColumns columns,
    @Nullable List<Optional<KeyType>> keys,
    int maxSteps,
    @Nullable Map<Integer, Boolean> fedBack)
    implements Operator {
  @Override
  public Flow open(Context context) {
    RecursionRun run = new RecursionRun(this, context);
    return new Flow(context, Source.of(run, run, run::readAhead));
  }
}
