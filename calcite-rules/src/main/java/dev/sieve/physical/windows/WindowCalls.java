package dev.sieve.physical.windows;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Enums;
import com.google.common.collect.Iterables;
import dev.sieve.codegen.Codegen;
import dev.sieve.physical.aggregates.ExactFunction;
import dev.sieve.physical.aggregates.Formulas;
import dev.sieve.physical.aggregates.SortKeys;
import dev.sieve.runtime.aggregate.exact.Formula;
import dev.sieve.runtime.aggregate.exact.NumberType;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.sort.ValueOrder;
import dev.sieve.runtime.vector.ValueType;
import dev.sieve.runtime.window.FrameAggregate;
import dev.sieve.runtime.window.FrameState;
import dev.sieve.runtime.window.FrameSummary;
import dev.sieve.runtime.window.OtherRowValue;
import dev.sieve.runtime.window.Ranking;
import dev.sieve.runtime.window.SlidingAggregate;
import dev.sieve.runtime.window.WindowFunction;
import dev.sieve.scalar.KeyTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.adapter.enumerable.AggImplementor;
import org.apache.calcite.adapter.enumerable.RexImpTable;
import org.apache.calcite.adapter.enumerable.WinAggImplementor;
import org.apache.calcite.rel.core.Window;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlUserDefinedAggFunction;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Translates the calls of a window for the runtime, and says which it cannot. */
final class WindowCalls {
  private static final Set<SqlKind> EXTREMES = Set.of(SqlKind.MIN, SqlKind.MAX, SqlKind.ANY_VALUE);
  private static final Set<SqlKind> COUNTS = Set.of(SqlKind.COUNT, SqlKind.REGR_COUNT);

  private final List<RexNode> columns;
  private final Codegen codegen;
  private final ImmutableBitSet.Builder reads = ImmutableBitSet.builder();

  /** {@code columns} are the values that the operator's input has. More are added as needed. */
  WindowCalls(List<RexNode> columns, Codegen codegen) {
    this.columns = columns;
    this.codegen = codegen;
  }

  /** Why the runtime cannot run a call, or null if it can. */
  static @Nullable String reasonToDecline(Window.RexWinAggCall call) {
    SqlAggFunction function = (SqlAggFunction) call.op;
    boolean runs;
    if (named(Ranking.Kind.class, function) != null) {
      runs = SqlTypeUtil.isIntType(call.type) || SqlTypeUtil.isApproximateNumeric(call.type);
    } else {
      runs =
          named(OtherRowValue.Kind.class, function) != null
              || Formulas.of(function) != null
              || implementor(function) != null;
    }
    return runs ? null : "Sieve does not run " + function.getName() + " in a window";
  }

  /** The columns that the compiled calls read. */
  ImmutableBitSet reads() {
    return reads.build();
  }

  WindowFunction compile(Window.RexWinAggCall call) {
    SqlAggFunction function = (SqlAggFunction) call.op;
    List<Integer> arguments = new ArrayList<>();
    call.operands.forEach(operand -> arguments.add(((RexInputRef) operand).getIndex()));
    OtherRowValue.Kind other = named(OtherRowValue.Kind.class, function);
    for (int i = 0; other != null && i < arguments.size(); i += 2) {
      arguments.set(i, cast(arguments.get(i), call.type));
    }
    reads.addAll(arguments);
    Ranking.Kind ranking = named(Ranking.Kind.class, function);
    if (ranking != null) {
      return new Ranking(ranking, Iterables.getFirst(arguments, -1), boxing(call.type));
    } else if (other != null) {
      return new OtherRowValue(other, List.copyOf(arguments), call.ignoreNulls);
    }
    Supplier<FrameSummary> summaries = summaries(call, arguments);
    List<Integer> distinct =
        call.distinct && !call.isA(EXTREMES) ? List.copyOf(arguments) : List.of();
    if (summaries != null) {
      return distinct.isEmpty()
          ? new SlidingAggregate(summaries)
          : new FrameAggregate(context -> summaries.get(), distinct);
    }
    SqlAggFunction exact =
        ExactFunction.replacing(
            function,
            call.type,
            RexUtil.types(call.operands),
            codegen.typeFactory().getTypeSystem());
    AggImplementor implementor = implementor(exact);
    if (implementor == null) {
      throw new UnsupportedOperationException(
          function.getName() + " cannot be a window function of " + RexUtil.types(call.operands));
    }
    Context.Slot<FrameState> slot =
        codegen.slot(
            new StateCompiler(exact, call, codegen).compile(implementor), FrameState.class);
    return new FrameAggregate(context -> context.get(slot), distinct);
  }

  /** Returns null if only generated code can run the function. */
  private @Nullable Supplier<FrameSummary> summaries(
      Window.RexWinAggCall call, List<Integer> arguments) {
    if (call.op instanceof SqlUserDefinedAggFunction && !(call.op instanceof ExactFunction)) {
      return null;
    }
    ValueOrder order = SortKeys.order(call.type);
    Formula formula = Formulas.of(call.op);
    NumberType.Kind number = Formulas.kind(call.type);
    if (order != null && (call.isA(EXTREMES) || call.type.getSqlTypeName() == SqlTypeName.NULL)) {
      return FrameSummary.extreme(arguments.get(0), order, !call.isA(SqlKind.MIN));
    } else if (call.isA(COUNTS) && call.type.getSqlTypeName() == SqlTypeName.BIGINT) {
      return FrameSummary.count(arguments);
    } else if (formula == null
        || number == null
        || number.isUnsigned()
        || call.operands.stream().anyMatch(operand -> Formulas.kind(operand.getType()) == null)) {
      return null;
    }
    return FrameSummary.arithmetic(
        arguments,
        formula,
        Formulas.numberType(call.type, codegen.typeFactory().getTypeSystem()),
        boxing(call.type),
        Formulas.isZeroIfEmpty(call.getKind(), call.type));
  }

  /** The column of a value in another type. */
  private int cast(int column, RelDataType type) {
    RexNode value = columns.get(column);
    if (!SqlTypeUtil.isAtomic(type) || SqlTypeUtil.equalSansNullability(value.getType(), type)) {
      return column;
    }
    columns.add(codegen.current().getCluster().getRexBuilder().makeCast(type, value, true, false));
    return columns.size() - 1;
  }

  private ValueType boxing(RelDataType type) {
    return switch (type.getSqlTypeName()) {
      case DECIMAL -> ValueType.DECIMAL;
      case REAL -> ValueType.FLOAT;
      default -> requireNonNullElse(KeyTypes.boxing(type, codegen.typeFactory()), ValueType.DOUBLE);
    };
  }

  /**
   * Returns null also for a host's function that is written for the insides of Calcite's window.
   */
  private static @Nullable AggImplementor implementor(SqlAggFunction function) {
    AggImplementor implementor =
        RexImpTable.INSTANCE.get(function, function instanceof SqlUserDefinedAggFunction);
    return implementor instanceof WinAggImplementor ? null : implementor;
  }

  private static <K extends Enum<K>> @Nullable K named(Class<K> kinds, SqlAggFunction function) {
    return function instanceof SqlUserDefinedAggFunction
        ? null
        : Enums.getIfPresent(kinds, function.kind.name()).orNull();
  }
}
