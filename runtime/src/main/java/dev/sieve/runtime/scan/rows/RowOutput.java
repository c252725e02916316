package dev.sieve.runtime.scan.rows;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.vector.Batch;
import org.apache.calcite.linq4j.Enumerator;
import org.jspecify.annotations.Nullable;

/** Hands the batches of an operator to Calcite, one row at a time. */
public final class RowOutput implements Enumerator<@Nullable Object>, Resource {
  private final Operator operator;
  private final RowFormat row;
  private final Context context;
  private final Resource afterRun;
  private @Nullable Run run;
  private @Nullable Batch batch;
  private int position;
  private @Nullable Object current;
  private @Nullable ResultRow inPlace;
  private boolean closed;

  /**
   * Creates an enumerator, which opens the operator when it is first moved, and closes {@code
   * afterRun} with it.
   */
  public RowOutput(Operator operator, RowFormat row, Context context, Resource afterRun) {
    this.afterRun = afterRun;
    this.operator = operator;
    this.row = row;
    this.context = context;
  }

  private record Run(RowFormat.Maker row, Flow flow) {}

  @Override
  public @Nullable Object current() {
    return current;
  }

  /**
   * From the current row on, has the rows stand in the result, and no longer makes them. It is null
   * if they are not this many plain columns.
   */
  public @Nullable ResultRow readInPlace(int width) {
    if (batch != null && row instanceof RowFormat.Plain plain && plain.width() == width) {
      inPlace = new ResultRow(width);
      place(inPlace, batch, position - 1);
    }
    return inPlace;
  }

  @Override
  public boolean moveNext() {
    try {
      return advance();
    } catch (Throwable e) {
      // Calcite does not close an enumerator that fails on its first row.
      Resources.closeAfter(e, this);
      if (e instanceof OutOfMemoryError full) {
        throw context.execution().memory().heapIsFull(full);
      }
      throw e;
    }
  }

  @Override
  public void reset() {
    close();
    closed = false;
  }

  @Override
  public void close() {
    Run last = run;
    closed = true;
    run = null;
    batch = null;
    Throwable failure = null;
    if (last != null) {
      context.execution().untrack(this);
      failure = Resources.closeAfter(null, last.flow());
    }
    Resources.rethrow(Resources.closeAfter(failure, afterRun));
  }

  private void place(ResultRow result, Batch rows, int at) {
    if (run != null && run.flow().repeats(rows)) {
      result.show(rows);
    } else {
      result.load(rows, at);
    }
  }

  private boolean advance() {
    if (run == null) {
      if (closed) {
        return false;
      }
      run = new Run(row.open(context), operator.open(context).fused());
      context.execution().track(this);
    }
    if (inPlace != null && inPlace.advance()) {
      return true;
    }
    if (batch == null || inPlace != null || position == batch.size()) {
      batch = run.flow().next();
      position = 0;
      if (batch == null) {
        close();
        return false;
      }
    }
    if (inPlace == null) {
      current = run.row().make(batch.columns(), batch.rows()[position++]);
    } else {
      place(inPlace, batch, 0);
    }
    return true;
  }
}
