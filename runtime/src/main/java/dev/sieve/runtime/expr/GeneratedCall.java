package dev.sieve.runtime.expr;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.ValueColumn;
import dev.sieve.runtime.vector.ValueType;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/**
 * A function that has no kernel: Calcite's generated code, row by row.
 *
 * @param width the number of input columns
 * @param operands what kernels compute for the code, which finds it after the input columns
 */
public record GeneratedCall(
    ValueType type, int width, List<Expression> operands, RowExpression code)
    implements Expression {
  @Override
  public Supplier<Evaluator> open(Context context) {
    RowExpression.Bound bound = code.open(context);
    List<Supplier<ComputedColumn>> opened =
        operands.stream().map(operand -> ComputedColumn.open(operand, context)).toList();
    return () -> {
      List<ComputedColumn> computed = opened.stream().map(Supplier::get).toList();
      return batch -> {
        Batch extended =
            computed.isEmpty()
                ? batch
                : batch.withColumns(Arrays.copyOf(batch.columns(), width + computed.size()));
        for (int i = 0; i < computed.size(); i++) {
          extended.columns()[width + i] = computed.get(i).of(batch);
        }
        return new Values(new ValueColumn(bound.applyToAll(extended)), batch.rows());
      };
    };
  }
}
