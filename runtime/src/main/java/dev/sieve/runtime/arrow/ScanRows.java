package dev.sieve.runtime.arrow;

import dev.sieve.runtime.Execution;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.StopSignal;
import dev.sieve.runtime.batch.Batch;
import dev.sieve.runtime.flow.Context;
import dev.sieve.runtime.flow.Flow;
import java.util.List;
import org.apache.calcite.linq4j.Enumerator;
import org.jspecify.annotations.Nullable;

/** The rows of a scan that runs outside Sieve's operators. */
final class ScanRows implements Enumerator<@Nullable Object[]>, Resource {
  private final ArrowScan scan;

  private @Nullable Flow flow;
  private @Nullable Batch batch;
  private int row;
  private @Nullable Object[] current = new Object[0];
  private boolean closed;

  ScanRows(ArrowScan scan) {
    this.scan = scan;
  }

  @Override
  public @Nullable Object[] current() {
    return current;
  }

  @Override
  public boolean moveNext() {
    try {
      return !closed && advance();
    } catch (RuntimeException | Error e) {
      // Calcite does not close an enumerator that fails.
      Resources.closeAfter(e, this);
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
    Flow last = flow;
    closed = true;
    flow = null;
    batch = null;
    if (last != null) {
      last.close();
    }
  }

  private boolean advance() {
    if (flow == null) {
      Execution execution = new Execution(Settings.DEFAULT, StopSignal.interruptOnly(), false);
      flow = scan.operator(0).open(new Context(execution, List.of(), name -> null, false));
    }
    if (batch == null || row == batch.size()) {
      batch = flow.next();
      row = 0;
      if (batch == null) {
        close();
        return false;
      }
    }
    current = new Object[batch.columns().length];
    for (int c = 0; c < current.length; c++) {
      current[c] = batch.column(c).get(row);
    }
    row++;
    return true;
  }
}
