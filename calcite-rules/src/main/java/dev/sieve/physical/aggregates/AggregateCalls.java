package dev.sieve.physical.aggregates;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Primitives;
import dev.sieve.codegen.Codegen;
import dev.sieve.runtime.aggregate.AggregateOperator;
import dev.sieve.runtime.aggregate.Feed;
import dev.sieve.runtime.aggregate.GroupKey;
import dev.sieve.runtime.aggregate.Measure;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlUserDefinedAggFunction;
import org.apache.calcite.util.ImmutableBitSet;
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
  private final Codegen codegen;
  private final List<Feed> feeds = new ArrayList<>();

  /** {@code sets} are the grouping sets, in the order in which the operator has them. */
  AggregateCalls(Aggregate aggregate, List<ImmutableBitSet> sets, Codegen codegen) {
    this.aggregate = aggregate;
    this.sets = sets;
    this.codegen = codegen;
  }

  /** Why the runtime cannot run a call over an input, or null if it can. */
  static @Nullable String reasonToDecline(AggregateCall call, RelDataType input) {
    List<RelDataType> arguments = SqlTypeUtil.projectTypes(input, call.getArgList());
    if (call.distinctKeys != null) {
      return "Sieve does not run WITHIN DISTINCT";
    }
    boolean runs =
        switch (kindOf(call)) {
          case GROUPING ->
              call.type.getSqlTypeName() == SqlTypeName.BIGINT && arguments.size() < Long.SIZE;
          case LITERAL_AGG ->
              call.rexList.get(0) instanceof RexLiteral
                  && LITERAL_TYPES.contains(call.type.getSqlTypeName());
          default -> AggregateFunctions.runs(call.getAggregation(), arguments, call.type);
        };
    return runs
        ? null
        : "Sieve does not run " + call.getAggregation().getName() + " on " + arguments;
  }

  /** The feeds of the calls that have been given an {@link #output}. */
  List<Feed> feeds() {
    return feeds.stream()
        .map(feed -> new Feed(feed.filter(), feed.distinct(), List.copyOf(feed.measures())))
        .toList();
  }

  AggregateOperator.Output output(AggregateCall call) {
    if (kindOf(call) == SqlKind.GROUPING) {
      return perSet(set -> grouping(call.getArgList(), set));
    } else if (kindOf(call) == SqlKind.LITERAL_AGG) {
      Class<?> boxed = Primitives.wrap((Class<?>) codegen.typeFactory().getJavaClass(call.type));
      Object value = ((RexLiteral) call.rexList.get(0)).getValueAs(boxed);
      return perSet(set -> value);
    }
    Measure measure = measure(call);
    // A table of the distinct values cannot tell by which of its rows a value is to be sorted.
    boolean tabled = measure.columns().allMatch(measure.arguments()::contains);
    int feed = feed(call.filterArg, tabled ? measure.distinct() : List.of());
    List<Measure> measures = feeds.get(feed).measures();
    if (!measures.contains(measure)) {
      measures.add(measure);
    }
    return new AggregateOperator.Result(feed, measures.indexOf(measure));
  }

  /** NULL in every row, as for a call that no one reads. */
  AggregateOperator.Output unused() {
    return perSet(set -> null);
  }

  private Measure measure(AggregateCall call) {
    RelDataType row = aggregate.getInput().getRowType();
    List<Integer> columns = new ArrayList<>(call.getArgList());
    if (call.getAggregation().isPercentile() && columns.size() == 1) {
      columns.add(0, call.collation.getKeys().get(0));
    }
    return AggregateFunctions.measure(
        new Invocation(
            call.getAggregation(),
            List.copyOf(columns),
            SqlTypeUtil.projectTypes(row, columns),
            call.type,
            columns.size() == 2 ? constantAt(columns.get(1)) : null,
            codegen),
        call.isDistinct(),
        call.collation.getFieldCollations().stream()
            .map(key -> SortKeys.orNatural(key, row))
            .toList(),
        false);
  }

  /** The string or the number that a field of the input always has, or null. */
  private @Nullable Object constantAt(int field) {
    if (!(aggregate.getInput() instanceof Calc calc)
        || !(calc.getProgram().expandLocalRef(calc.getProgram().getProjectList().get(field))
            instanceof RexLiteral literal)) {
      return null;
    } else if (SqlTypeUtil.isCharacter(literal.getType())) {
      return literal.getValueAs(String.class);
    }
    return SqlTypeUtil.isExactNumeric(literal.getType())
        ? literal.getValueAs(BigDecimal.class)
        : null;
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

  /** A bit for each argument, which is set if the grouping set lacks it. */
  private static long grouping(List<Integer> arguments, ImmutableBitSet set) {
    long bits = 0;
    for (int argument : arguments) {
      bits = bits << 1 | (set.get(argument) ? 0 : 1);
    }
    return bits;
  }

  private static SqlKind kindOf(AggregateCall call) {
    return call.getAggregation() instanceof SqlUserDefinedAggFunction
        ? SqlKind.OTHER
        : call.getAggregation().getKind();
  }
}
