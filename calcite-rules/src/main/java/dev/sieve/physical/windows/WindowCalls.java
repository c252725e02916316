package dev.sieve.physical.windows;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Enums;
import com.google.common.collect.Iterables;
import dev.sieve.codegen.Codegen;
import dev.sieve.physical.aggregates.AggregateFunctions;
import dev.sieve.runtime.vector.ValueType;
import dev.sieve.runtime.window.Distance;
import dev.sieve.runtime.window.FrameAggregate;
import dev.sieve.runtime.window.OtherRowValue;
import dev.sieve.runtime.window.Ranking;
import dev.sieve.runtime.window.WindowFrame;
import dev.sieve.runtime.window.WindowFunction;
import dev.sieve.scalar.KeyTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.Window;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlUserDefinedAggFunction;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Translates the calls of a window for the runtime, and says which it cannot. */
final class WindowCalls {
  private final RelDataType row;
  private final List<RexNode> columns;
  private final Codegen codegen;

  /**
   * {@code columns} are the values that the operator's input has, which begin with the fields of
   * {@code row}. More are added as needed.
   */
  WindowCalls(RelDataType row, List<RexNode> columns, Codegen codegen) {
    this.row = row;
    this.columns = columns;
    this.codegen = codegen;
  }

  /** Why the runtime cannot run a call, or null if it can. */
  static @Nullable String reasonToDecline(Window.RexWinAggCall call) {
    SqlAggFunction function = (SqlAggFunction) call.op;
    boolean runs =
        named(Ranking.Kind.class, function) != null
            ? SqlTypeUtil.isIntType(call.type) || SqlTypeUtil.isApproximateNumeric(call.type)
            : named(OtherRowValue.Kind.class, function) != null
                || AggregateFunctions.runs(function);
    return runs ? null : "Sieve does not run " + function.getName() + " in a window";
  }

  /** Compiles the call that computes a field of the node. */
  WindowPass.Call compile(Window.Group group, Window.RexWinAggCall call, int field) {
    // Calcite may leave a constant among the keys, where it has the place of a further field.
    List<RelFieldCollation> order =
        group.orderKeys.getFieldCollations().stream()
            .filter(key -> key.getFieldIndex() < row.getFieldCount())
            .toList();
    ImmutableBitSet keys = group.keys.intersect(ImmutableBitSet.range(row.getFieldCount()));
    WindowFrame frame = frame(group, order);
    SqlAggFunction function = (SqlAggFunction) call.op;
    List<Integer> arguments = new ArrayList<>();
    call.operands.forEach(operand -> arguments.add(((RexInputRef) operand).getIndex()));
    Ranking.Kind ranking = named(Ranking.Kind.class, function);
    OtherRowValue.Kind other = named(OtherRowValue.Kind.class, function);
    WindowFunction compiled;
    if (ranking != null) {
      compiled = new Ranking(ranking, Iterables.getFirst(arguments, -1), boxing(call.type));
    } else if (other != null) {
      for (int i = 0; i < arguments.size(); i += 2) {
        arguments.set(i, cast(arguments.get(i), call.type));
      }
      compiled = new OtherRowValue(other, List.copyOf(arguments), call.ignoreNulls, frame);
    } else {
      List<RelDataType> types = RexUtil.types(call.operands);
      compiled =
          new FrameAggregate(
              AggregateFunctions.measure(
                  function, arguments, types, call.type, call.distinct, codegen),
              frame);
    }
    Stream.of(frame.lower(), frame.upper())
        .map(WindowFrame.Bound::offset)
        .filter(offset -> offset >= 0)
        .forEach(arguments::add);
    return new WindowPass.Call(
        field, new WindowPass.Order(keys, order), compiled, ImmutableBitSet.of(arguments));
  }

  private WindowFrame frame(Window.Group group, List<RelFieldCollation> order) {
    WindowFrame.Exclusion exclusion =
        switch (group.exclude) {
          case EXCLUDE_NO_OTHER -> WindowFrame.Exclusion.NO_OTHERS;
          case EXCLUDE_CURRENT_ROW -> WindowFrame.Exclusion.CURRENT_ROW;
          case EXCLUDE_TIES -> WindowFrame.Exclusion.TIES;
          case EXCLUDE_GROUP -> WindowFrame.Exclusion.GROUP;
        };
    boolean allPeers = !group.isRows && order.isEmpty();
    boolean whole =
        Stream.of(group.lowerBound, group.upperBound)
            .allMatch(bound -> bound.isUnbounded() || (allPeers && bound.isCurrentRow()));
    return whole
        ? new WindowFrame(null, WindowFrame.WHOLE.lower(), WindowFrame.WHOLE.upper(), exclusion)
        : new WindowFrame(
            group.isRows ? null : distance(order),
            bound(group.lowerBound),
            bound(group.upperBound),
            exclusion);
  }

  private Distance distance(List<RelFieldCollation> order) {
    if (order.isEmpty()) {
      return Distance.EXACT;
    }
    return switch (row.getFieldList()
        .get(order.get(0).getFieldIndex())
        .getType()
        .getSqlTypeName()) {
      case REAL, FLOAT, DOUBLE -> Distance.FLOAT;
      case DATE -> Distance.DATE;
      case TIMESTAMP, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> Distance.TIMESTAMP;
      default -> Distance.EXACT;
    };
  }

  private WindowFrame.Bound bound(RexWindowBound bound) {
    RexNode offset = bound.getOffset();
    if (offset == null) {
      return new WindowFrame.Bound(
          bound.isUnbounded() ? WindowFrame.Reach.UNBOUNDED : WindowFrame.Reach.CURRENT_ROW,
          -1,
          false);
    } else if (!(offset instanceof RexInputRef) && !columns.contains(offset)) {
      checkArgument(RexUtil.isConstant(offset), "the offset of %s is not a field", bound);
      columns.add(offset);
    }
    return new WindowFrame.Bound(
        bound.isPreceding() ? WindowFrame.Reach.PRECEDING : WindowFrame.Reach.FOLLOWING,
        offset instanceof RexInputRef field ? field.getIndex() : columns.indexOf(offset),
        SqlTypeName.YEAR_INTERVAL_TYPES.contains(offset.getType().getSqlTypeName()));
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
    return type.getSqlTypeName() == SqlTypeName.REAL
        ? ValueType.FLOAT
        : requireNonNullElse(KeyTypes.boxing(type, codegen.typeFactory()), ValueType.DOUBLE);
  }

  private static <K extends Enum<K>> @Nullable K named(Class<K> kinds, SqlAggFunction function) {
    return function instanceof SqlUserDefinedAggFunction
        ? null
        : Enums.getIfPresent(kinds, function.kind.name()).orNull();
  }
}
