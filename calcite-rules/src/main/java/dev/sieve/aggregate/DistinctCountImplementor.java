package dev.sieve.aggregate;

import dev.sieve.runtime.aggregate.exact.DistinctValues;
import java.lang.reflect.Type;
import java.util.List;
import org.apache.calcite.adapter.enumerable.AggAddContext;
import org.apache.calcite.adapter.enumerable.AggContext;
import org.apache.calcite.adapter.enumerable.AggResetContext;
import org.apache.calcite.adapter.enumerable.AggResultContext;
import org.apache.calcite.adapter.enumerable.StrictAggImplementor;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.Types;

/** Generates the code of COUNT(DISTINCT ...) in a window, which Calcite runs as a plain COUNT. */
final class DistinctCountImplementor extends StrictAggImplementor {
  @Override
  public List<Type> getNotNullState(AggContext info) {
    return List.of(DistinctValues.class);
  }

  @Override
  protected void implementNotNullReset(AggContext info, AggResetContext reset) {
    reset
        .currentBlock()
        .add(
            Expressions.statement(
                Expressions.assign(
                    reset.accumulator().get(0), Expressions.new_(DistinctValues.class))));
  }

  @Override
  protected void implementNotNullAdd(AggContext info, AggAddContext add) {
    Expression row =
        Expressions.newArrayInit(
            Object.class, add.arguments().stream().map(Expressions::box).toList());
    add.currentBlock()
        .add(
            Expressions.statement(
                Expressions.call(
                    add.accumulator().get(0),
                    Types.lookupMethod(DistinctValues.class, "add", Object.class),
                    row)));
  }

  @Override
  protected Expression implementNotNullResult(AggContext info, AggResultContext result) {
    return Expressions.call(result.accumulator().get(0), "count");
  }
}
