package dev.sieve.codegen;

import com.google.common.collect.MapMaker;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.StopSignal;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.calcite.DataContext;
import org.jspecify.annotations.Nullable;

/** Finds the {@link Execution} of a running statement. */
public final class Executions {
  /** The variable of a {@link DataContext} through which a driver supplies the execution. */
  public static final String VARIABLE = "sieve.execution";

  /** The budgets of statements whose host supplies no execution. */
  private static final Map<DataContext, MemoryBudget> BUDGETS = new MapMaker().weakKeys().makeMap();

  private Executions() {}

  /** The cancel flag of a statement, and its timeout, counted from now. */
  public static StopSignal stopSignal(DataContext root) {

    return new StopSignal(
        root.get(DataContext.Variable.CANCEL_FLAG.camelName) instanceof AtomicBoolean flag
            ? flag
            : new AtomicBoolean(),
        System.currentTimeMillis(),
        root.get(DataContext.Variable.TIMEOUT.camelName) instanceof Long timeout ? timeout : 0);
  }

  /** A statement's data context, in which Sieve's operators find an execution. */
  public static DataContext supplying(DataContext root, Execution execution) {
    return new ExtendedContext(root, Map.of(VARIABLE, execution));
  }

  static @Nullable Execution supplied(DataContext root) {
    return root.get(VARIABLE) instanceof Execution execution ? execution : null;
  }

  /** An execution for one run of one fragment. The fragments of a statement share their memory. */
  static Execution forHost(DataContext root, Settings settings) {
    MemoryBudget memory =
        BUDGETS.computeIfAbsent(
            root, key -> new MemoryBudget(settings.memoryLimit(), settings.spill().enabled()));
    return new Execution(settings, stopSignal(root), memory, false);
  }
}
