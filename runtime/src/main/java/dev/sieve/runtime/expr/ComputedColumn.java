package dev.sieve.runtime.expr;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.ValueColumn;
import java.util.function.Supplier;

/** Makes an expression's values a lasting column of each batch of one stream. */
record ComputedColumn(Expression.Evaluator evaluator, ColumnMerger merger) {
  static Supplier<ComputedColumn> open(Expression expression, Context context) {
    Supplier<Expression.Evaluator> evaluators = expression.open(context);
    return () -> new ComputedColumn(evaluators.get(), new ColumnMerger(expression.type()));
  }

  Column of(Batch batch) {
    Values values = evaluator.evaluate(batch);
    Column column = values.column();
    // An array of objects is never reused.
    if (column instanceof ConstantColumn
        || (column instanceof ValueColumn && values.rows() == batch.rows())) {
      return column;
    } else if (column instanceof EncodedColumn encoded) {
      return encoded.moved(values.rows(), batch);
    }
    merger.clear();
    merger.add(values, batch);
    Column merged = merger.merge(batch.extent(), false);
    merger.clear();
    return merged;
  }
}
