package dev.sieve.runtime.expr;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Operator;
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
    Supplier<Stage.Step> steps = steps(context);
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
    if (addsBytes) {
      return rows.then(Stage.inRowOrder(steps)).bounded();
    }
    return computes
        ? rows.then(Stage.inRowOrder(steps))
        : rows.then(
            Stage.of(steps)
                .orIn(
                    loop ->
                        loop.show(
                            Objects.requireNonNull(steps.get().apply(loop.row())).columns())));
  }

  /** The projection alone, for batches that are like the input's. */
  public Supplier<Stage.Step> steps(Context context) {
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

    /** For each output, the input column that it is, or -1. */
    private final int[] picks;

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
      this.picks =
          outputs.stream()
              .mapToInt(
                  output ->
                      output instanceof Picked picked && picked.widenedTo() == null
                          ? picked.column()
                          : -1)
              .toArray();
      this.rowByRow = rowByRow;
      this.computes = !opened.isEmpty();
      this.computations = new ComputedColumn[outputs.size()];
      opened.forEach((c, columns) -> computations[c] = columns.get());
    }

    @Override
    public Batch apply(Batch batch) {
      @Nullable Object[] rows = rowByRow == null ? null : rowByRow.applyToAll(batch);
      RowExpression.Bound code = hot.apply(batch);
      @Nullable Object[] single = code == null ? null : code.applyToAll(batch);
      int computed = 0;
      Batch sharing = computes && single == null ? Shared.startOn(batch) : batch;
      Column[] columns = new Column[picks.length];
      for (int c = 0; c < columns.length; c++) {
        if (picks[c] >= 0) {
          columns[c] = batch.column(picks[c]);
        } else if (outputs[c] instanceof Picked picked) {
          columns[c] =
              new WidenedColumn(
                  batch.column(picked.column()), Objects.requireNonNull(picked.widenedTo()));
        } else if (outputs[c] instanceof RowByRow value) {
          columns[c] = new ArrayRowColumn(Objects.requireNonNull(rows), value.index());
        } else if (single != null && outputs[c] instanceof Computed) {
          columns[c] = new ArrayRowColumn(single, computed++);
        } else {
          columns[c] = outputs[c] instanceof Computed ? computations[c].of(sharing) : Column.NULL;
        }
      }
      return batch.withColumns(columns);
    }
  }
}
