package dev.sieve.physical.aggregates;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import dev.sieve.codegen.Codegen;
import dev.sieve.runtime.aggregate.GroupKey;
import dev.sieve.runtime.aggregate.Measure;
import dev.sieve.runtime.aggregate.exact.Formula;
import dev.sieve.runtime.aggregate.exact.NumberType;
import dev.sieve.runtime.aggregate.function.ArgExtreme;
import dev.sieve.runtime.aggregate.function.Argument;
import dev.sieve.runtime.aggregate.function.ArrayAgg;
import dev.sieve.runtime.aggregate.function.Bitwise;
import dev.sieve.runtime.aggregate.function.Count;
import dev.sieve.runtime.aggregate.function.Extreme;
import dev.sieve.runtime.aggregate.function.FormulaFunction;
import dev.sieve.runtime.aggregate.function.GeneratedFunction;
import dev.sieve.runtime.aggregate.function.GeneratedState;
import dev.sieve.runtime.aggregate.function.ListAgg;
import dev.sieve.runtime.aggregate.function.Mode;
import dev.sieve.runtime.aggregate.function.Percentile;
import dev.sieve.runtime.aggregate.function.Regression;
import dev.sieve.runtime.aggregate.function.SingleValue;
import dev.sieve.runtime.aggregate.state.AggregateFunction;
import dev.sieve.runtime.sort.SortKey;
import dev.sieve.runtime.sort.ValueOrder;
import dev.sieve.runtime.vector.ValueType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.adapter.enumerable.AggImplementor;
import org.apache.calcite.adapter.enumerable.RexImpTable;
import org.apache.calcite.adapter.enumerable.WinAggImplementor;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.schema.ImplementableAggFunction;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlUserDefinedAggFunction;
import org.joou.UByte;
import org.joou.UInteger;
import org.joou.ULong;
import org.joou.UShort;
import org.jspecify.annotations.Nullable;

/**
 * The registry of aggregate functions, for groupings and windows. A function that has no kernel for
 * its types, as a host's own has not, runs through its Calcite implementor.
 *
 * <p>To add a kernel, write an {@link AggregateFunction} and name it in {@link #KERNELS}.
 */
public final class AggregateFunctions {
  /** Makes the runtime's function for a call, or returns null if it does not take those types. */
  @FunctionalInterface
  private interface Kernel {
    @Nullable AggregateFunction bind(Invocation call);
  }

  /** By {@link #nameOf name}. */
  private static final ImmutableMap<String, Kernel> KERNELS =
      new Registry()
          .add(AggregateFunctions::count, "COUNT", "REGR_COUNT")
          .add(AggregateFunctions::formula, "SUM0")
          .add(AggregateFunctions::formula, Formula.values())
          .add(AggregateFunctions::regression, Regression.Kind.values())
          .add(AggregateFunctions::bitwise, Bitwise.Kind.values())
          // Calcite's ANY_VALUE is the greatest too, which no order of the rows can change.
          .add(AggregateFunctions::extreme, "MIN", "MAX", "ANY_VALUE")
          .add(AggregateFunctions::argExtreme, "ARG_MIN", "ARG_MAX")
          .add(call -> new Mode(call.value(0), call.keys(0)), "MODE")
          .add(call -> new SingleValue(call.columns().get(0)), "SINGLE_VALUE")
          .add(AggregateFunctions::listAgg, "LISTAGG")
          .add(AggregateFunctions::arrayAgg, "ARRAY_AGG", "COLLECT")
          .add(AggregateFunctions::percentile, "PERCENTILE_CONT", "PERCENTILE_DISC", "MEDIAN")
          .add(call -> percentile(call).reversed(), "PERCENTILE_CONT_DESC", "PERCENTILE_DISC_DESC")
          .kernels
          .buildOrThrow();

  private AggregateFunctions() {}

  /** Whether a window can run a function over its frames. */
  public static boolean runs(SqlAggFunction function) {
    return KERNELS.containsKey(nameOf(function)) || implementor(function, true) != null;
  }

  /** A call in a window, of a function that it {@link #runs}. */
  public static Measure measure(
      SqlAggFunction function,
      List<Integer> columns,
      List<RelDataType> types,
      RelDataType type,
      boolean distinct,
      Codegen codegen) {
    return measure(
        new Invocation(function, List.copyOf(columns), List.copyOf(types), type, null, codegen),
        distinct || function.equals(SqlStdOperatorTable.APPROX_COUNT_DISTINCT),
        List.of(),
        true);
  }

  /**
   * Whether a grouping can run a function. An average of what is no number must be reduced first.
   */
  static boolean runs(SqlAggFunction function, List<RelDataType> types, RelDataType type) {
    if (Formulas.isReducible(function)) {
      return type.getSqlTypeName() == SqlTypeName.NULL
          || (Formulas.kind(type) != null
              && types.stream().allMatch(each -> Formulas.kind(each) != null));
    }
    return KERNELS.containsKey(nameOf(function)) || implementor(function, false) != null;
  }

  static Measure measure(Invocation call, boolean distinct, List<SortKey> order, boolean inWindow) {
    AggregateFunction function = bind(call, order, inWindow);
    // A separator or a fraction that the function knows need not be sorted, hashed or spilled.
    boolean bound =
        call.second() != null && (function instanceof ListAgg || function instanceof Percentile);
    List<Integer> arguments = bound ? List.of(call.columns().get(0)) : call.columns();
    List<GroupKey> keys = new ArrayList<>();
    boolean perValue =
        function instanceof AggregateFunction.Mergeable mergeable
            && !mergeable.perValue().isEmpty();
    if (distinct && perValue) {
      function = generated(call, inWindow);
    }
    boolean once = perValue || (distinct && !function.ignoresDuplicates());
    for (int i = 0; once && i < arguments.size(); i++) {
      keys.add(new GroupKey(call.columns().get(i), call.keys(i), "of an aggregate function"));
    }
    boolean ordered =
        function instanceof AggregateFunction.Sequential && !(function instanceof Percentile);
    return new Measure(function, arguments, List.copyOf(keys), ordered ? order : List.of());
  }

  private static AggregateFunction bind(Invocation call, List<SortKey> order, boolean inWindow) {
    if (call.type().getSqlTypeName() == SqlTypeName.NULL
        && call.function().getKind() != SqlKind.SINGLE_VALUE) {
      return extreme(call, new ValueOrder(ValueOrder.Kind.NATURAL, null));
    }
    Kernel kernel = KERNELS.get(nameOf(call.function()));
    AggregateFunction function = kernel == null ? null : kernel.bind(call);
    if (function instanceof Percentile percentile
        && !order.isEmpty()
        && order.get(0).descending()) {
      return percentile.reversed();
    }
    return function == null ? generated(call, inWindow) : function;
  }

  private static AggregateFunction generated(Invocation call, boolean inWindow) {
    AggImplementor implementor = implementor(call.function(), inWindow);
    if (implementor == null) {
      throw new UnsupportedOperationException(
          call.function().getName()
              + " cannot be computed for arguments of the types "
              + call.types());
    }
    return new GeneratedFunction(
        call.codegen().slot(new StateGenerator(call).compile(implementor), GeneratedState.class));
  }

  /**
   * That of its kind, which its synonyms share. A host's function has none, whatever it is called.
   */
  private static String nameOf(SqlAggFunction function) {
    if (function instanceof ExtraFunction) {
      return function.getName();
    }
    return function instanceof SqlUserDefinedAggFunction && !(function instanceof ExactFunction)
        ? ""
        : function.getKind().name();
  }

  /** Returns null also for a function that is written for the insides of Calcite's window. */
  private static @Nullable AggImplementor implementor(SqlAggFunction function, boolean inWindow) {
    boolean host = function instanceof SqlUserDefinedAggFunction;
    if (function instanceof SqlUserDefinedAggFunction own
        && !(own.function instanceof ImplementableAggFunction)) {
      return null;
    }
    AggImplementor implementor = RexImpTable.INSTANCE.get(function, host && inWindow);
    return implementor instanceof WinAggImplementor ? null : implementor;
  }

  private static @Nullable AggregateFunction count(Invocation call) {
    return call.result().type() != ValueType.LONG
        ? null
        : new Count(
            IntStream.range(0, call.columns().size())
                .filter(i -> call.types().get(i).isNullable())
                .mapToObj(call.columns()::get)
                .toList());
  }

  private static @Nullable AggregateFunction formula(Invocation call) {
    if (!call.takesNumbers() || Formulas.kind(call.type()) == null) {
      return null;
    }
    ValueType form = call.result().type();
    NumberType type =
        Formulas.numberType(call.type(), call.codegen().typeFactory().getTypeSystem());
    return new FormulaFunction(
        requireNonNull(Formulas.of(call.function())),
        IntStream.range(0, call.columns().size()).mapToObj(call::number).toList(),
        type,
        form,
        switch (type.kind()) {
          case TINYINT_UNSIGNED -> number -> UByte.valueOf(number.longValue());
          case SMALLINT_UNSIGNED -> number -> UShort.valueOf(number.intValue());
          case INTEGER_UNSIGNED -> number -> UInteger.valueOf(number.longValue());
          case BIGINT_UNSIGNED -> number -> ULong.valueOf(((BigDecimal) number).toBigInteger());
          default -> form::boxNumber;
        },
        Formulas.isZeroIfEmpty(call.function().getKind(), call.type()));
  }

  private static AggregateFunction regression(Invocation call) {
    return new Regression(
        Regression.Kind.valueOf(nameOf(call.function())), call.number(0), call.number(1));
  }

  private static @Nullable AggregateFunction bitwise(Invocation call) {
    return SqlTypeName.INT_TYPES.contains(call.type().getSqlTypeName())
        ? new Bitwise(Bitwise.Kind.valueOf(nameOf(call.function())), call.value(0))
        : null;
  }

  private static @Nullable AggregateFunction extreme(Invocation call) {
    ValueOrder order = SortKeys.order(call.type());
    return order == null ? null : extreme(call, order);
  }

  private static AggregateFunction extreme(Invocation call, ValueOrder order) {
    return new Extreme(call.comparable(0), order, call.function().getKind() != SqlKind.MIN);
  }

  private static @Nullable AggregateFunction argExtreme(Invocation call) {
    ValueOrder order = SortKeys.order(call.types().get(1));
    return order == null
        ? null
        : new ArgExtreme(
            call.comparable(0),
            call.comparable(1),
            order,
            call.function().getKind() == SqlKind.ARG_MAX);
  }

  private static @Nullable AggregateFunction listAgg(Invocation call) {
    return call.types().stream()
            .allMatch(type -> SqlTypeUtil.isCharacter(type) || SqlTypeUtil.isNull(type))
        ? new ListAgg(
            call.columns().get(0), Iterables.getLast(call.columns()), (String) call.secondOr(","))
        : null;
  }

  private static AggregateFunction arrayAgg(Invocation call) {
    return new ArrayAgg(call.columns().get(0), call.type().isNullable());
  }

  /** Its arguments are the value, and then the fraction. */
  private static Percentile percentile(Invocation call) {
    boolean discrete = nameOf(call.function()).startsWith("PERCENTILE_DISC");
    Argument values =
        SqlTypeUtil.isDatetime(call.type())
            ? new Argument(call.columns().get(0), call.result().type(), 0)
            : call.value(0);
    return new Percentile(
        values,
        Iterables.getLast(call.columns()),
        call.secondOr(0.5),
        false,
        discrete ? null : call.result());
  }

  private static final class Registry {
    final ImmutableMap.Builder<String, Kernel> kernels = ImmutableMap.builder();

    Registry add(Kernel kernel, String... names) {
      Arrays.stream(names).forEach(name -> kernels.put(name, kernel));
      return this;
    }

    Registry add(Kernel kernel, Enum<?>[] names) {
      Arrays.stream(names).forEach(name -> kernels.put(name.name(), kernel));
      return this;
    }
  }
}
