package dev.sieve.codegen;

import com.google.common.collect.Iterables;
import dev.sieve.codegen.link.BlockInterpreter;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.scan.rows.RowSources;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.tree.BlockStatement;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.ParameterExpression;

/**
 * Generates the code for the inputs of a fragment that are Calcite's, as the one method of a {@link
 * RowSources}.
 */
final class RowInputs {
  private static final ParameterExpression CONTEXT =
      Expressions.parameter(Object.class, "sieveRoot");
  private static final ParameterExpression INDEX = Expressions.parameter(int.class, "sieveInput");

  private final List<BlockStatement> blocks = new ArrayList<>();

  /** Adds the block that returns an input's rows, and gives what runs it. */
  Function<Context, Enumerable<?>> add(BlockStatement block, Map<String, Object> stash) {
    Function<DataContext, Enumerable<?>> interpreted = BlockInterpreter.of(block, stash);
    if (interpreted != null) {
      return context -> interpreted.apply(context.get(Fragment.ROOT));
    }
    int index = blocks.size();
    blocks.add(block);
    return context -> context.get(Fragment.INPUTS).bind(context.get(Fragment.ROOT), index);
  }

  /**
   * Its own {@code root} hides the statement's, so that fragments beneath find the execution of
   * this one.
   */
  Expression instance() {
    if (blocks.isEmpty()) {
      return Expressions.constant(null);
    }
    List<org.apache.calcite.linq4j.tree.Statement> body = new ArrayList<>();
    body.add(
        Expressions.declare(
            java.lang.reflect.Modifier.FINAL,
            DataContext.ROOT,
            Expressions.convert_(CONTEXT, DataContext.class)));
    for (int i = 0; i < blocks.size() - 1; i++) {
      body.add(
          Expressions.ifThen(Expressions.equal(INDEX, Expressions.constant(i)), blocks.get(i)));
    }
    body.add(Iterables.getLast(blocks));
    return Expressions.new_(
        RowSources.class,
        List.of(),
        List.of(
            Expressions.methodDecl(
                java.lang.reflect.Modifier.PUBLIC,
                Enumerable.class,
                "bind",
                List.of(CONTEXT, INDEX),
                Expressions.block(body))));
  }
}
