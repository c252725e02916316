package dev.sieve.runtime.recursion;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.pipeline.Source;
import org.jspecify.annotations.Nullable;

/** Reads the rows that the last round of a recursion added. The recursion has this very object. */
public final class WorkTableOperator implements Operator {
  /** The run whose step is being read. A plan may have one recursion open several times. */
  static final class Reader {
    @Nullable RecursionRun run;
  }

  @Override
  public Flow open(Context context) {
    RecursionRun run = requireNonNull(reader(context.execution()).run);
    return new Flow(context, Source.atHand(run.readWorkTable(), () -> {}));
  }

  Reader reader(Execution execution) {
    return execution.memoize(this, Reader.class, Reader::new);
  }
}
