package dev.sieve.jdbc;

import dev.sieve.rel.codegen.Executions;
import dev.sieve.runtime.Execution;
import dev.sieve.runtime.Resource;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.AbstractEnumerable;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Enumerator;

/** The rows of a {@code StoppableScan}. It is public for generated code. */
public final class StoppableRows<T> extends AbstractEnumerable<T> {
  /** Few enough for a slow table, and enough to hide the cost of a look at the clock. */
  private static final int ROWS_BETWEEN_CHECKS = 16;

  private final Enumerable<T> rows;
  private final Execution execution;

  private StoppableRows(Enumerable<T> rows, Execution execution) {
    this.rows = rows;
    this.execution = execution;
  }

  public static <T> Enumerable<T> of(Enumerable<T> rows, DataContext root) {
    return root.get(Executions.VARIABLE) instanceof Execution execution
        ? new StoppableRows<>(rows, execution)
        : rows;
  }

  @Override
  public Enumerator<T> enumerator() {
    Reader reader = new Reader(rows.enumerator());
    execution.track(reader);
    return reader;
  }

  private final class Reader implements Enumerator<T>, Resource {
    private final Enumerator<T> input;
    private int count;

    Reader(Enumerator<T> input) {
      this.input = input;
    }

    @Override
    public T current() {
      return input.current();
    }

    @Override
    public boolean moveNext() {
      boolean more = input.moveNext();
      // A table may answer a cancel by ending early, which must not pass for its real end.
      if (!more || count++ % ROWS_BETWEEN_CHECKS == 0) {
        execution.checkStop();
      }
      return more;
    }

    @Override
    public void reset() {
      input.reset();
    }

    @Override
    public void close() {
      execution.untrack(this);
      input.close();
    }
  }
}
