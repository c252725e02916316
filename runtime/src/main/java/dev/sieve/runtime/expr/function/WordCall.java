package dev.sieve.runtime.expr.function;

import dev.sieve.runtime.expr.Expression;
import dev.sieve.runtime.expr.RowExpression;
import dev.sieve.runtime.expr.Values;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.ValueType;
import java.util.List;
import java.util.function.Supplier;

/**
 * A pure function of numbers, dates and times that has no kernel. It is Calcite's generated code,
 * between vectors.
 *
 * @param code reads a {@link WordColumn} for each argument, and sets one more to its result
 */
public record WordCall(ValueType type, List<Expression> arguments, RowExpression code)
    implements Expression {
  /** Whether an argument or a result may have this form. */
  public static boolean takes(ValueType type) {
    return type == ValueType.INT || type == ValueType.LONG || type == ValueType.DOUBLE;
  }

  @Override
  public Supplier<Evaluator> open(Context context) {
    RowExpression.Bound bound = code.open(context);
    List<Supplier<Evaluator>> opened =
        arguments.stream().map(argument -> argument.open(context)).toList();
    return () -> {
      List<Evaluator> evaluators = opened.stream().map(Supplier::get).toList();
      WordColumn result = WordColumn.result(type);
      WordColumn[] columns = new WordColumn[arguments.size() + 1];
      for (int c = 0; c < columns.length; c++) {
        columns[c] = c < arguments.size() ? WordColumn.argument(arguments.get(c).type()) : result;
      }
      return batch -> {
        for (int c = 0; c < evaluators.size(); c++) {
          columns[c].read(evaluators.get(c).evaluate(batch), batch.size());
        }
        result.clear(batch.size());
        bound.run(columns, batch.size());
        return Values.of(result.finish());
      };
    };
  }
}
