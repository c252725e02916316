package dev.sieve.runtime.expr;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.pipeline.RowLoop;
import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.pipeline.ValueTest;
import dev.sieve.runtime.vector.ArrayRowColumn;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Picks and computes columns. Picking reads nothing.
 *
 * @param outputs where each output column comes from
 * @param rowByRow gives the values of the {@link RowByRow} outputs, as an {@code Object[]}
 * @param forSingleRows gives those of the {@link Computed} outputs, sooner than kernels do for one
 *     row
 * @param threadSafe whether several streams may evaluate the outputs at once
 */
public record ProjectOperator(
    Operator input,
    List<Output> outputs,
    @Nullable RowExpression rowByRow,
    @Nullable HotCode<RowExpression> forSingleRows,
    boolean threadSafe)
    implements Operator {
  public ProjectOperator(
      Operator input, List<Output> outputs, @Nullable RowExpression rowByRow, boolean threadSafe) {
    this(input, outputs, rowByRow, null, threadSafe);
  }

  /** The origin of an output column. */
  public sealed interface Output {}

  /** An input column, cast to a wider integer type if one is given. */
  public record Picked(int column, @Nullable ValueType widenedTo) implements Output {}

  /** An expression on batches. */
  public record Computed(Expression expression) implements Output {}

  /** One of the values that generated code computes together for each row. */
  public record RowByRow(int index) implements Output {}

  /** A column that no operator reads. */
  public record Unused() implements Output {}

  @Override
  public Flow open(Context context) {
    return open(context, List.of());
  }

  @Override
  public Flow open(Context context, List<ValueTest> tests) {
    List<ValueTest> onInput = new ArrayList<>();
    for (ValueTest test : tests) {
      if (outputs.get(test.column()) instanceof Picked picked) {
        onInput.add(new ValueTest(picked.column(), test.mayPass()));
      }
    }
    Supplier<Projection> steps = projections(context);
    boolean computes =
        rowByRow != null || outputs.stream().anyMatch(output -> output instanceof Computed);
    Flow flow = input.open(context, onInput);
    Flow rows = threadSafe ? flow : flow.serial();
    boolean addsBytes =
        rowByRow != null
            || outputs.stream()
                .anyMatch(
                    output ->
                        output instanceof Computed computed
                            && computed.expression().type().compareTo(ValueType.DECIMAL) > 0);
    Stage stage = computes ? Stage.inRowOrder(steps::get) : Stage.of(steps::get);
    return rows.then(
        (addsBytes ? (Stage) stream -> stage.apply(stream).bounded() : stage)
            .orIn(loop -> steps.get().runIn(loop)));
  }

  /** The projection alone, for batches that are like the input's. */
  public Supplier<Stage.Step> steps(Context context) {
    return projections(context)::get;
  }

  private Supplier<Projection> projections(Context context) {
    RowExpression.Bound bound = rowByRow == null ? null : rowByRow.open(context);
    Map<Integer, Supplier<ComputedColumn>> opened = new TreeMap<>();
    for (int c = 0; c < outputs.size(); c++) {
      if (outputs.get(c) instanceof Computed computed) {
        opened.put(c, ComputedColumn.open(computed.expression(), context));
      }
    }
    Function<Batch, RowExpression.@Nullable Bound> hot =
        forSingleRows == null ? batch -> null : HotCode.forSingleRows(forSingleRows, context);
    return () -> new Projection(outputs, opened, bound, hot);
  }

  private static final class Projection implements Stage.Step {
    private final Output[] outputs;

    private final ComputedColumn[] computations;
    private final RowExpression.@Nullable Bound rowByRow;
    private final Function<Batch, RowExpression.@Nullable Bound> hot;
    private final boolean computes;

    Projection(
        List<Output> outputs,
        Map<Integer, Supplier<ComputedColumn>> opened,
        RowExpression.@Nullable Bound rowByRow,
        Function<Batch, RowExpression.@Nullable Bound> hot) {
      this.hot = hot;
      this.outputs = outputs.toArray(Output[]::new);

      this.rowByRow = rowByRow;
      this.computes = !opened.isEmpty();
      this.computations = new ComputedColumn[outputs.size()];
      opened.forEach((c, columns) -> computations[c] = columns.get());
    }

    /** Has a loop show this projection of its rows. */
    void runIn(RowLoop loop) {
      Batch row = loop.row();
      // The one row of this array is the computed values of the loop's current row.
      @Nullable Object[] current = new Object[1];
      Column[] shown = new Column[outputs.length];
      List<Integer> computed = new ArrayList<>();
      for (int c = 0; c < shown.length; c++) {
        if (outputs[c] instanceof Computed || outputs[c] instanceof RowByRow) {
          shown[c] = new ArrayRowColumn(current, computed.size());
          computed.add(c);
        } else {
          shown[c] = picked(row, c);
        }
      }
      if (!computed.isEmpty()) {
        loop.keep(
            () -> {
              RowExpression.Bound code = rowByRow == null ? hot.apply(row) : null;
              current[0] = code == null ? values(row, computed) : code.apply(row.columns(), 0);
              return true;
            });
      }
      loop.show(shown);
    }

    private @Nullable Object[] values(Batch row, List<Integer> columns) {
      Batch result = apply(row, null);
      @Nullable Object[] values = new Object[columns.size()];
      for (int i = 0; i < values.length; i++) {
        values[i] = result.column(columns.get(i)).get(0);
      }
      return values;
    }

    private Column picked(Batch batch, int output) {
      if (!(outputs[output] instanceof Picked picked)) {
        return Column.NULL;
      }
      Column column = batch.column(picked.column());
      return picked.widenedTo() == null ? column : new WidenedColumn(column, picked.widenedTo());
    }

    @Override
    public Batch apply(Batch batch) {
      return apply(batch, hot.apply(batch));
    }

    private Batch apply(Batch batch, RowExpression.@Nullable Bound code) {
      @Nullable Object[] rows = rowByRow == null ? null : rowByRow.applyToAll(batch);

      @Nullable Object[] single = code == null ? null : code.applyToAll(batch);
      int computed = 0;
      Batch sharing = computes && single == null ? Shared.startOn(batch) : batch;
      Column[] columns = new Column[outputs.length];
      for (int c = 0; c < columns.length; c++) {
        if (outputs[c] instanceof RowByRow value) {
          columns[c] = new ArrayRowColumn(Objects.requireNonNull(rows), value.index());
        } else if (single != null && outputs[c] instanceof Computed) {
          columns[c] = new ArrayRowColumn(single, computed++);
        } else {
          columns[c] =
              outputs[c] instanceof Computed ? computations[c].of(sharing) : picked(batch, c);
        }
      }
      return batch.withColumns(columns);
    }
  }
}
