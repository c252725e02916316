package dev.sieve.runtime.expr;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.vector.ArrayRowColumn;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.ValueType;
import dev.sieve.runtime.vector.WidenedColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Picks and computes columns. Picking reads nothing.
 *
 * @param outputs where each output column comes from
 * @param computed gives the computed values of a row, as an {@code Object[]}
 */
public record ProjectOperator(
    Operator input, List<Output> outputs, @Nullable RowExpression computed) implements Operator {
  /** The origin of an output column. */
  public sealed interface Output {}

  /** An input column, cast to a wider integer type if one is given. */
  public record Picked(int column, @Nullable ValueType widenedTo) implements Output {}

  /** One of the computed values. */
  public record Computed(int index) implements Output {}

  /** A column that no operator reads. */
  public record Unused() implements Output {}

  @Override
  public Flow open(Context context) {
    RowExpression.Bound bound = computed == null ? null : computed.open(context);
    Flow flow = input.open(context);
    Stage.Step step = batch -> project(batch, bound, context.execution());
    return (computed == null || computed.threadSafe() ? flow : flow.serial())
        .then(
            Stage.inRowOrder(() -> step),
            c -> outputs.get(c) instanceof Picked p ? p.column() : -1);
  }

  private Batch project(Batch batch, RowExpression.@Nullable Bound bound, Execution execution) {
    @Nullable Object[] values = new Object[bound == null ? 0 : batch.extent()];
    for (int i = 0; bound != null && i < batch.size(); i++) {
      int row = batch.rows()[i];
      values[row] = bound.apply(batch.columns(), row);
      if ((i & 31) == 31) {
        execution.checkStop();
      }
    }
    Column[] columns = new Column[outputs.size()];
    for (int c = 0; c < columns.length; c++) {
      Output output = outputs.get(c);
      if (output instanceof Picked picked) {
        Column column = batch.column(picked.column());
        ValueType type = picked.widenedTo();
        columns[c] = type == null ? column : new WidenedColumn(column, type);
      } else if (output instanceof Computed value) {
        columns[c] = new ArrayRowColumn(values, value.index());
      } else {
        columns[c] = Column.NULL;
      }
    }
    return batch.withColumns(columns);
  }
}
