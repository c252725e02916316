package dev.sieve.runtime.expr.function;

import dev.sieve.runtime.expr.Expression;
import dev.sieve.runtime.expr.Values;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.ValueType;
import java.util.List;
import java.util.function.Supplier;

/** A kernel applied to its operands. It is NULL for the rows in which one of them is. */
public record Call(ValueType type, List<Expression> operands, Kernel kernel) implements Expression {
  @Override
  public Supplier<Evaluator> open(Context context) {
    List<Supplier<Evaluator>> opened =
        operands.stream().map(operand -> operand.open(context)).toList();
    return () -> {
      Operands values =
          new Operands(
              operands.stream().map(Expression::type).toList(),
              opened.stream().map(Supplier::get).toList());
      return batch -> {
        values.evaluate(batch);
        Values results = Values.of(kernel.apply(values));
        values.release();
        return results;
      };
    };
  }
}
