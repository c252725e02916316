package dev.sieve.codegen;

import dev.sieve.runtime.Settings;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.scan.rows.RowFormat;
import dev.sieve.runtime.scan.rows.RowOutput;
import dev.sieve.runtime.scan.rows.RowSources;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.linq4j.AbstractEnumerable;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.Types;

/**
 * A connected group of Sieve's operators, as the generated code of a statement finds it.
 *
 * @param limited whether a LIMIT consumes the rows
 * @param prompt whether the rows may go on to the caller one by one
 */
public record Fragment(
    Operator operator, RowFormat row, Settings settings, boolean limited, boolean prompt) {
  /** The statement's data context, in which the execution can be found. */
  static final Context.Slot<DataContext> ROOT = new Context.Slot<>(0, DataContext.class);

  static final Context.Slot<RowSources> INPUTS = new Context.Slot<>(1, RowSources.class);

  /** Called by generated code, with the inputs and accessors that it has made. */
  public Enumerable<?> bind(DataContext root, Object[] generated) {
    return new AbstractEnumerable<Object>() {
      @Override
      @SuppressWarnings(
          "NullAway") // A row of one column may be null, which linq4j does not declare.
      public Enumerator<Object> enumerator() {
        Execution shared = Executions.supplied(root);
        Execution execution = shared == null ? Executions.forHost(root, settings) : shared;
        Object[] objects = generated.clone();
        objects[ROOT.index()] = shared == null ? Executions.supplying(root, execution) : root;
        Context context =
            new Context(execution, Arrays.asList(objects), root::get, limited, limited || prompt);
        return new RowOutput(operator, row, context, shared == null ? execution::close : () -> {});
      }
    };
  }

  /**
   * The code that gives this fragment at run time. A statement's fragments share one variable,
   * since Janino passes every variable to every inner class, and a constructor takes at most 255.
   */
  Expression stash(EnumerableRelImplementor implementor) {
    List<Fragment> all =
        ((Stash)
                implementor.map.computeIfAbsent(
                    "sieve.fragments", key -> new Stash(new ArrayList<>())))
            .fragments;
    all.add(this);
    return Expressions.convert_(
        Expressions.call(
            implementor.stash(all, List.class),
            Types.lookupMethod(List.class, "get", int.class),
            Expressions.constant(all.size() - 1)),
        Fragment.class);
  }

  private record Stash(List<Fragment> fragments) {}
}
