package dev.sieve.physical.aggregates;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.aggregate.exact.Formula;
import dev.sieve.runtime.aggregate.exact.NumberType;
import dev.sieve.runtime.aggregate.exact.RunningTotals;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.adapter.enumerable.AggAddContext;
import org.apache.calcite.adapter.enumerable.AggContext;
import org.apache.calcite.adapter.enumerable.AggImplementor;
import org.apache.calcite.adapter.enumerable.AggResetContext;
import org.apache.calcite.adapter.enumerable.AggResultContext;
import org.apache.calcite.adapter.enumerable.RexImpTable;
import org.apache.calcite.adapter.enumerable.RexToLixTranslator;
import org.apache.calcite.linq4j.tree.BlockBuilder;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.Primitive;
import org.apache.calcite.linq4j.tree.Types;
import org.apache.calcite.rex.RexNode;

/**
 * Generates the code with which Calcite's operators run an {@link ExactFunction}.
 *
 * @param zeroIfEmpty whether no values give zero, and not NULL
 */
record ExactImplementor(Formula formula, NumberType type, boolean zeroIfEmpty)
    implements AggImplementor {
  @Override
  public List<Type> getStateType(AggContext info) {
    return List.of(RunningTotals.class);
  }

  @Override
  public void implementReset(AggContext info, AggResetContext reset) {
    Expression fresh = Expressions.new_(RunningTotals.class, Expressions.constant(formula));
    reset
        .currentBlock()
        .add(Expressions.statement(Expressions.assign(reset.accumulator().get(0), fresh)));
  }

  @Override
  public void implementAdd(AggContext info, AggAddContext add) {
    RexToLixTranslator row = add.rowTranslator();
    List<Expression> conditions =
        new ArrayList<>(row.translateList(add.rexArguments(), RexImpTable.NullAs.IS_NOT_NULL));
    RexNode filter = add.rexFilterArgument();
    if (filter != null) {
      conditions.addAll(row.translateList(List.of(filter), RexImpTable.NullAs.FALSE));
    }
    BlockBuilder then = add.nestBlock();
    List<Expression> values = add.arguments().stream().map(Expressions::box).toList();
    then.add(
        Expressions.statement(
            Expressions.call(
                add.accumulator().get(0),
                Types.lookupMethod(
                    RunningTotals.class,
                    "add",
                    values.stream().map(value -> Object.class).toArray(Class<?>[]::new)),
                values)));
    add.exitBlock();
    add.currentBlock().add(Expressions.ifThen(Expressions.foldAnd(conditions), then.toBlock()));
  }

  @Override
  public Expression implementResult(AggContext info, AggResultContext result) {
    Expression totals = result.accumulator().get(0);
    Type returned = info.returnType();
    Expression number =
        Expressions.call(
            totals,
            "result",
            Expressions.new_(
                NumberType.class,
                Expressions.constant(type.kind()),
                Expressions.constant(type.precision()),
                Expressions.constant(type.scale()),
                Expressions.constant(type.maxPrecision()),
                Expressions.constant(type.rounding())));
    Expression value = convert(number, returned);
    // The sum of nothing is zero by itself. Where the type allows no NULL, there is always a row.
    return zeroIfEmpty || (formula == Formula.SUM && !info.returnRelType().isNullable())
        ? value
        : Expressions.condition(
            Expressions.call(totals, "hasResult"),
            value,
            Expressions.constant(
                Primitive.is(returned) ? requireNonNull(Primitive.of(returned)).defaultValue : null,
                returned));
  }

  private Expression convert(Expression number, Type returned) {
    Primitive primitive = Primitive.ofBoxOr(returned);
    if (primitive != null) {
      Expression value = Expressions.unbox(number, primitive);
      return Primitive.is(returned) ? value : Expressions.box(value, primitive);
    }
    return type.kind().isUnsigned()
        ? Expressions.call(returned, "valueOf", Expressions.call(number, "toString"))
        : Expressions.convert_(number, BigDecimal.class);
  }
}
