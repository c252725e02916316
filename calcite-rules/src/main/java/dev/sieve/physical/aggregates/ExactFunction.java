package dev.sieve.physical.aggregates;

import dev.sieve.runtime.aggregate.exact.Formula;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.adapter.enumerable.AggImplementor;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Window;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.schema.FunctionParameter;
import org.apache.calcite.schema.ImplementableAggFunction;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.InferTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlUserDefinedAggFunction;
import org.apache.calcite.util.Optionality;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for SUM, AVG or a variance where Calcite runs it. It has the same name and type, and
 * keeps {@link RunningTotals}. Calcite's own SUM wraps around, and it computes the others from sums
 * in the argument's type.
 */
public final class ExactFunction extends SqlUserDefinedAggFunction {
  private ExactFunction(String name, SqlKind kind, RelDataType type, AggImplementor implementor) {
    super(
        new SqlIdentifier(name, SqlParserPos.ZERO),
        kind,
        ReturnTypes.explicit(type),
        InferTypes.RETURN_TYPE,
        null,
        new Definition(type, implementor),
        false,
        false,
        Optionality.FORBIDDEN);
  }

  private record Definition(RelDataType type, AggImplementor implementor)
      implements ImplementableAggFunction {
    @Override
    public AggImplementor getImplementor(boolean windowContext) {
      return implementor;
    }

    @Override
    public RelDataType getReturnType(RelDataTypeFactory typeFactory) {
      return type;
    }

    @Override
    public List<FunctionParameter> getParameters() {
      return List.of();
    }
  }

  /** The stand-in for one call, or the same function if it needs none. */
  public static SqlAggFunction replacing(
      SqlAggFunction function,
      RelDataType type,
      List<RelDataType> arguments,
      RelDataTypeSystem system) {
    Formula formula = Formulas.of(function);
    if (formula == null
        || function instanceof ExactFunction
        || Formulas.kind(type) == null
        || arguments.stream().anyMatch(argument -> Formulas.kind(argument) == null)) {
      return function;
    }
    ExactImplementor implementor =
        new ExactImplementor(
            formula, Formulas.numberType(type, system), function.getKind() == SqlKind.SUM0);
    return new ExactFunction(function.getName(), function.getKind(), type, implementor);
  }

  /** An aggregate's calls, with stand-ins for those that need them. */
  public static List<AggregateCall> callsOf(Aggregate aggregate) {
    RelDataTypeSystem system = aggregate.getCluster().getTypeFactory().getTypeSystem();
    List<AggregateCall> calls = new ArrayList<>();
    for (AggregateCall call : aggregate.getAggCallList()) {
      List<RelDataType> arguments =
          SqlTypeUtil.projectTypes(aggregate.getInput().getRowType(), call.getArgList());
      SqlAggFunction function = replacing(call.getAggregation(), call.type, arguments, system);
      calls.add(
          !function.equals(call.getAggregation())
              ? AggregateCall.create(
                  call.getParserPosition(),
                  function,
                  call.isDistinct(),
                  call.isApproximate(),
                  call.ignoreNulls(),
                  call.rexList,
                  call.getArgList(),
                  call.filterArg,
                  call.distinctKeys,
                  call.collation,
                  call.type,
                  call.name)
              : call);
    }
    return calls;
  }

  /** A window's groups, with stand-ins for the calls that need them, or null if none does. */
  public static @Nullable List<Window.Group> groupsOf(Window window) {
    RelDataTypeSystem system = window.getCluster().getTypeFactory().getTypeSystem();
    if (window.groups.stream()
        .flatMap(group -> group.aggCalls.stream())
        .allMatch(call -> exact(call, system).op.equals(call.op))) {
      return null;
    }
    return window.groups.stream()
        .map(
            group ->
                new Window.Group(
                    group.keys,
                    group.isRows,
                    group.lowerBound,
                    group.upperBound,
                    group.exclude,
                    group.orderKeys,
                    group.aggCalls.stream().map(call -> exact(call, system)).toList()))
        .toList();
  }

  private static Window.RexWinAggCall exact(Window.RexWinAggCall call, RelDataTypeSystem system) {
    SqlAggFunction function =
        replacing((SqlAggFunction) call.op, call.type, RexUtil.types(call.operands), system);
    return new Window.RexWinAggCall(
        call.getParserPosition(),
        function,
        call.type,
        call.operands,
        call.ordinal,
        call.distinct,
        call.ignoreNulls);
  }
}
