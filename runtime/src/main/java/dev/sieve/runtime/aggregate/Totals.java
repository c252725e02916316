package dev.sieve.runtime.aggregate;

import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.vector.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The running totals of one stream. It passes no rows on. */
final class Totals implements Stage.Step {
  private final List<ColumnTotals> columns;
  private long rows;

  Totals(List<AggregateOperator.Input> inputs) {
    this.columns = inputs.stream().map(ColumnTotals::new).toList();
  }

  @Override
  public @Nullable Batch apply(Batch batch) {
    rows += batch.size();
    for (ColumnTotals column : columns) {
      column.add(batch);
    }
    return null;
  }

  /** Adds another stream's totals to these. */
  Totals merge(Totals other) {
    rows += other.rows;
    for (int c = 0; c < columns.size(); c++) {
      columns.get(c).merge(other.columns.get(c));
    }
    return this;
  }

  @Nullable Object result(AggregateOperator.Call call) {
    return call.kind() == AggregateOperator.Kind.COUNT_ROWS
        ? (Object) rows
        : columns.get(call.input()).result(call);
  }
}
