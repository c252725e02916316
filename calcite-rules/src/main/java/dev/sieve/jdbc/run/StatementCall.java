package dev.sieve.jdbc.run;

import dev.sieve.codegen.Executions;
import dev.sieve.runtime.pipeline.StopSignal;
import org.apache.calcite.DataContext;
import org.apache.calcite.util.TryThreadLocal;
import org.jspecify.annotations.Nullable;

/**
 * The call of a statement's {@code execute} method that this thread is in. Calcite tells neither
 * the planner nor a prepared plan about the statement.
 *
 * @param stop the statement's cancel flag, and its timeout, counted from the start of the call
 * @param maxRows the most rows that the caller wants, or 0 for all
 */
public record StatementCall(StopSignal stop, long maxRows) {
  private static final TryThreadLocal<@Nullable StatementCall> CURRENT = TryThreadLocal.of(null);

  /** Makes this the thread's call, until the result is closed. */
  public TryThreadLocal.Memo enter() {
    return CURRENT.push(this);
  }

  /** What stops planning. {@code prepareStatement} has no statement yet, and so no timeout. */
  public static StopSignal stopSignal() {
    StatementCall call = CURRENT.get();
    return call == null ? StopSignal.interruptOnly() : call.stop;
  }

  /** The call that binds a plan, or one that starts now if the plan is bound in another way. */
  static StatementCall of(DataContext root) {
    StatementCall call = CURRENT.get();
    return call != null
            && root.get(DataContext.Variable.CANCEL_FLAG.camelName) == call.stop.cancelled()
        ? call
        : new StatementCall(Executions.stopSignal(root), 0);
  }
}
