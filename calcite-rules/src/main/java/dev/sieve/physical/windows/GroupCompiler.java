package dev.sieve.physical.windows;

import static com.google.common.base.Preconditions.checkArgument;

import dev.sieve.codegen.Codegen;
import dev.sieve.physical.aggregates.GroupKeys;
import dev.sieve.physical.aggregates.SortKeys;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.spill.SpilledColumns;
import dev.sieve.runtime.window.Distance;
import dev.sieve.runtime.window.WindowFrame;
import dev.sieve.runtime.window.WindowFunction;
import dev.sieve.runtime.window.WindowOperator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.Window;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/**
 * Makes the operator for the calls of a window node that share their partitions, order and frame.
 */
final class GroupCompiler {
  private final SieveWindow window;
  private final Window.Group group;
  private final List<WindowFunction> functions;
  private final ImmutableBitSet reads;

  /**
   * Compiles the needed calls.
   *
   * @param columns the values that the operator's input has, to which this adds what it needs
   */
  GroupCompiler(
      SieveWindow window,
      Window.Group group,
      ImmutableBitSet needed,
      List<RexNode> columns,
      Codegen codegen) {
    this.window = window;
    this.group = group;
    WindowCalls calls = new WindowCalls(columns, codegen);
    this.functions =
        Util.select(group.aggCalls, needed.asList()).stream().map(calls::compile).toList();
    this.reads =
        RelOptUtil.InputFinder.bits(
                Stream.of(group.lowerBound, group.upperBound)
                    .map(RexWindowBound::getOffset)
                    .filter(Objects::nonNull)
                    .toList(),
                null)
            .union(group.keys)
            .union(ImmutableBitSet.of(group.orderKeys.getKeys()))
            .union(calls.reads());
  }

  Window.Group group() {
    return group;
  }

  ImmutableBitSet reads() {
    return reads;
  }

  /** The operator, whose input has this many columns. */
  Operator over(Operator input, ImmutableBitSet kept, int width) {
    if (functions.isEmpty()) {
      return input;
    }
    RelDataType row = window.getInput().getRowType();
    // Calcite may leave a constant among the keys, where it has the place of a further field.
    List<RelFieldCollation> order =
        group.orderKeys.getFieldCollations().stream()
            .filter(key -> key.getFieldIndex() < row.getFieldCount())
            .toList();
    return new WindowOperator(
        input,
        new SpilledColumns(List.copyOf(kept.asList()), row.getFieldNames()),
        width,
        GroupKeys.of(
            window.getInput(),
            group.keys.intersect(ImmutableBitSet.range(row.getFieldCount())).asList()),
        order.stream().map(key -> SortKeys.orNatural(key, row)).toList(),
        new WindowFrame(
            group.isRows ? null : distance(order, row),
            bound(group.lowerBound),
            bound(group.upperBound),
            switch (group.exclude) {
              case EXCLUDE_NO_OTHER -> WindowFrame.Exclusion.NO_OTHERS;
              case EXCLUDE_CURRENT_ROW -> WindowFrame.Exclusion.CURRENT_ROW;
              case EXCLUDE_TIES -> WindowFrame.Exclusion.TIES;
              case EXCLUDE_GROUP -> WindowFrame.Exclusion.GROUP;
            }),
        functions,
        window.getId());
  }

  private static Distance distance(List<RelFieldCollation> order, RelDataType row) {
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

  private static WindowFrame.Bound bound(RexWindowBound bound) {
    if (!(bound.getOffset() instanceof RexInputRef offset)) {
      checkArgument(bound.getOffset() == null, "the offset of %s is not a field", bound);
      return new WindowFrame.Bound(
          bound.isUnbounded() ? WindowFrame.Reach.UNBOUNDED : WindowFrame.Reach.CURRENT_ROW,
          -1,
          false);
    }
    return new WindowFrame.Bound(
        bound.isPreceding() ? WindowFrame.Reach.PRECEDING : WindowFrame.Reach.FOLLOWING,
        offset.getIndex(),
        SqlTypeName.YEAR_INTERVAL_TYPES.contains(offset.getType().getSqlTypeName()));
  }
}
