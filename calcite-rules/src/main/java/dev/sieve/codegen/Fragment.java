package dev.sieve.codegen;

import dev.sieve.runtime.Settings;
import dev.sieve.runtime.expr.RowExpression;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.scan.rows.RowOutput;
import java.util.Arrays;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.AbstractEnumerable;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Enumerator;

/**
 * A connected group of Sieve's operators, as the generated code of a statement finds it.
 *
 * @param row makes an output row
 * @param limited whether a LIMIT consumes the rows
 */
public record Fragment(Operator operator, RowExpression row, Settings settings, boolean limited) {
  /** Called by generated code, with the inputs and accessors that it has made. */
  public Enumerable<?> bind(DataContext root, Object[] generated) {
    return new AbstractEnumerable<Object>() {
      @Override
      @SuppressWarnings(
          "NullAway") // A row of one column may be null, which linq4j does not declare.
      public Enumerator<Object> enumerator() {
        Execution shared = Executions.supplied(root);
        Execution execution = shared == null ? Executions.forHost(root, settings) : shared;
        Context context = new Context(execution, Arrays.asList(generated), root::get, limited);
        return new RowOutput(operator, row, context, shared == null ? execution::close : () -> {});
      }
    };
  }
}
