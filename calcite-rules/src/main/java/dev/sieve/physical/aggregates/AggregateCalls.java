package dev.sieve.physical.aggregates;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Primitives;
import dev.sieve.runtime.aggregate.AggregateOperator;
import dev.sieve.runtime.aggregate.Feed;
import dev.sieve.runtime.aggregate.GroupKey;
import dev.sieve.runtime.aggregate.exact.Formula;
import dev.sieve.runtime.aggregate.exact.NumberType;
import dev.sieve.runtime.aggregate.state.Measure;
import dev.sieve.runtime.vector.ValueType;
import dev.sieve.scalar.KeyTypes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.linq4j.tree.Primitive;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlUserDefinedAggFunction;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Translates the calls of an aggregate for the runtime, and says which it cannot. */
final class AggregateCalls {
  private static final Set<SqlTypeName> LITERAL_TYPES =
      EnumSet.of(
          SqlTypeName.BOOLEAN,
          SqlTypeName.INTEGER,
          SqlTypeName.BIGINT,
          SqlTypeName.CHAR,
          SqlTypeName.VARCHAR);

  private final Aggregate aggregate;
  private final List<ImmutableBitSet> sets;
  private final JavaTypeFactory types;
  private final List<Feed> feeds = new ArrayList<>();

  /** {@code sets} are the grouping sets, in the order in which the operator has them. */
  AggregateCalls(Aggregate aggregate, List<ImmutableBitSet> sets, JavaTypeFactory types) {
    this.aggregate = aggregate;
    this.sets = sets;
    this.types = types;
  }

  /** Why the runtime cannot run a call over an input, or null if it can. */
  static @Nullable String reasonToDecline(AggregateCall call, RelDataType input) {
    SqlAggFunction function = call.getAggregation();
    List<RelDataType> arguments = SqlTypeUtil.projectTypes(input, call.getArgList());
    if (call.distinctKeys != null) {
      return "Sieve does not run WITHIN DISTINCT";
    }
    Boolean typesSuit =
        switch (function instanceof SqlUserDefinedAggFunction
                && !(function instanceof ExactFunction)
            ? SqlKind.OTHER
            : function.getKind()) {
          case COUNT, REGR_COUNT -> call.type.getSqlTypeName() == SqlTypeName.BIGINT;
          case GROUPING ->
              call.type.getSqlTypeName() == SqlTypeName.BIGINT && arguments.size() < Long.SIZE;
          case SINGLE_VALUE -> true;
          case LITERAL_AGG ->
              call.rexList.get(0) instanceof RexLiteral
                  && LITERAL_TYPES.contains(call.type.getSqlTypeName());
          case MIN, MAX, ANY_VALUE -> SortKeys.order(call.type) != null;
          case SUM, SUM0, AVG, VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP ->
              isAlwaysNull(call) || (isSigned(call.type) && isSigned(arguments.get(0)));
          default -> null;
        };
    if (typesSuit == null) {
      return "Sieve does not run " + function.getName();
    }
    return typesSuit && (!isDistinct(call) || arguments.stream().allMatch(GroupKeys::canGroup))
        ? null
        : "Sieve does not run " + function.getName() + " on " + arguments;
  }

  /** The feeds of the calls that have been given an {@link #output}. */
  List<Feed> feeds() {
    return feeds.stream()
        .map(feed -> new Feed(feed.filter(), feed.distinct(), List.copyOf(feed.measures())))
        .toList();
  }

  AggregateOperator.Output output(AggregateCall call) {
    SqlKind kind = call.getAggregation().getKind();
    if (isAlwaysNull(call)) {
      return unused();
    } else if (kind == SqlKind.GROUPING) {
      return perSet(set -> grouping(call.getArgList(), set));
    } else if (kind == SqlKind.LITERAL_AGG) {
      Class<?> boxed = Primitives.wrap((Class<?>) types.getJavaClass(call.type));
      Object value = ((RexLiteral) call.rexList.get(0)).getValueAs(boxed);
      return perSet(set -> value);
    }
    boolean distinct = isDistinct(call);
    List<Integer> columns = distinct ? Util.range(call.getArgList().size()) : call.getArgList();
    int feed =
        feed(
            call.filterArg,
            distinct ? GroupKeys.of(aggregate.getInput(), call.getArgList()) : List.of());
    List<Measure> measures = feeds.get(feed).measures();
    Measure measure = measure(call, columns);
    if (!measures.contains(measure)) {
      measures.add(measure);
    }
    return new AggregateOperator.Result(feed, measures.indexOf(measure));
  }

  /** NULL in every row, as for a call that no one reads. */
  AggregateOperator.Output unused() {
    return perSet(set -> null);
  }

  private Measure measure(AggregateCall call, List<Integer> columns) {
    List<RelDataType> arguments =
        SqlTypeUtil.projectTypes(aggregate.getInput().getRowType(), call.getArgList());
    SqlKind kind = call.getAggregation().getKind();
    Formula formula = Formulas.of(call.getAggregation());
    if (formula != null) {
      RelDataTypeSystem system = types.getTypeSystem();
      Measure.Operand operand =
          new Measure.Operand(columns.get(0), Formulas.numberType(arguments.get(0), system));
      return new Measure.Arithmetic(
          formula,
          operand,
          Formulas.numberType(call.type, system),
          boxed(call.type),
          Formulas.isZeroIfEmpty(kind, call.type));
    }
    return switch (kind) {
      case SINGLE_VALUE -> new Measure.SingleValue(columns.get(0));
      // Calcite's ANY_VALUE is the greatest too, which no order of the rows can change.
      case MIN, MAX, ANY_VALUE ->
          new Measure.Extreme(
              columns.get(0),
              kind != SqlKind.MIN,
              requireNonNull(SortKeys.order(call.type)),
              boxed(call.type),
              SortKeys.scale(call.type));
      default ->
          new Measure.Count(
              IntStream.range(0, columns.size())
                  .filter(i -> arguments.get(i).isNullable())
                  .mapToObj(columns::get)
                  .toList());
    };
  }

  private int feed(int filter, List<GroupKey> distinct) {
    int index =
        Iterables.indexOf(
            feeds, feed -> feed.filter() == filter && feed.distinct().equals(distinct));
    if (index < 0) {
      feeds.add(new Feed(filter, distinct, new ArrayList<>()));
    }
    return index < 0 ? feeds.size() - 1 : index;
  }

  private AggregateOperator.Output perSet(Function<ImmutableBitSet, @Nullable Object> value) {
    List<@Nullable Object> values = new ArrayList<>();
    sets.forEach(set -> values.add(value.apply(set)));
    return new AggregateOperator.PerSet(Collections.unmodifiableList(values));
  }

  private ValueType boxed(RelDataType type) {
    java.lang.reflect.Type javaClass = types.getJavaClass(type);
    Primitive primitive = Primitive.ofBoxOr(javaClass);
    if (primitive == null) {
      return javaClass.equals(BigDecimal.class) ? ValueType.DECIMAL : ValueType.OBJECT;
    }
    return switch (primitive) {
      case BOOLEAN -> ValueType.BOOLEAN;
      case FLOAT -> ValueType.FLOAT;
      case DOUBLE -> ValueType.DOUBLE;
      default -> requireNonNullElse(KeyTypes.boxing(type, types), ValueType.OBJECT);
    };
  }

  /** A bit for each argument, which is set if the grouping set lacks it. */
  private static long grouping(List<Integer> arguments, ImmutableBitSet set) {
    long bits = 0;
    for (int argument : arguments) {
      bits = bits << 1 | (set.get(argument) ? 0 : 1);
    }
    return bits;
  }

  private static boolean isDistinct(AggregateCall call) {
    return call.isDistinct()
        && !call.getArgList().isEmpty()
        && !EnumSet.of(SqlKind.MIN, SqlKind.MAX, SqlKind.ANY_VALUE)
            .contains(call.getAggregation().getKind());
  }

  private static boolean isSigned(RelDataType type) {
    NumberType.Kind kind = Formulas.kind(type);
    return kind != null && !kind.isUnsigned();
  }

  private static boolean isAlwaysNull(AggregateCall call) {
    return call.type.getSqlTypeName() == SqlTypeName.NULL
        && call.getAggregation().getKind() != SqlKind.SINGLE_VALUE;
  }
}
