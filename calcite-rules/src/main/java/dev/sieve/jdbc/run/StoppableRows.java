package dev.sieve.jdbc.run;

import dev.sieve.codegen.Executions;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.pipeline.Execution;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.AbstractEnumerable;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Enumerator;

/** The rows of a {@code StoppableScan}. It is public for generated code. */
public final class StoppableRows<T> extends AbstractEnumerable<T> {
  /**
   * A check stalls the reads that are under way, so checks thin out to this while rows come
   * quickly.
   */
  private static final int MAX_ROWS_BETWEEN_CHECKS = 512;

  private static final long QUICK_NANOS = 1_000_000;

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
    private int stride = 1;
    private int untilCheck = 1;
    private long checkedAt = System.nanoTime();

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
      if (!more || --untilCheck == 0) {
        check();
      }
      return more;
    }

    private void check() {
      execution.checkStop();
      long now = System.nanoTime();
      stride =
          now - checkedAt < QUICK_NANOS
              ? Math.min(MAX_ROWS_BETWEEN_CHECKS, 2 * stride)
              : Math.max(1, stride / 8);
      untilCheck = stride;
      checkedAt = now;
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
