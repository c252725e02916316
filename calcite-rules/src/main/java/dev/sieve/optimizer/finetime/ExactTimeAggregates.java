package dev.sieve.optimizer.finetime;

import com.google.common.collect.ImmutableList;
import dev.sieve.logical.Nodes;
import dev.sieve.physical.aggregates.ExtraFunction;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowBounds;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** Rewrites aggregate and window functions for exact times. Their keys need no change. */
record ExactTimeAggregates(ExactTimePlan plan) {
  /** These return values of their first operand, and only compare the others. */
  private static final Set<SqlKind> CHOOSING =
      EnumSet.of(
          SqlKind.MIN,
          SqlKind.MAX,
          SqlKind.ANY_VALUE,
          SqlKind.SINGLE_VALUE,
          SqlKind.MODE,
          SqlKind.ARG_MIN,
          SqlKind.ARG_MAX,
          SqlKind.FIRST_VALUE,
          SqlKind.LAST_VALUE,
          SqlKind.NTH_VALUE,
          SqlKind.LEAD,
          SqlKind.LAG,
          SqlKind.ARRAY_AGG,
          SqlKind.ARRAY_CONCAT_AGG,
          SqlKind.COLLECT);

  private static final Set<SqlKind> COUNTING =
      EnumSet.of(SqlKind.COUNT, SqlKind.GROUPING, SqlKind.GROUP_ID);

  RelNode rewrite(Aggregate aggregate, RelNode input) {
    ImmutableBitSet exact = ExactTimePlan.exactFields(aggregate.getInput(), input);
    if (exact.intersects(ImmutableBitSet.of(RelOptUtil.getAllFields(aggregate)))) {
      plan.noteRead();
    }
    List<RexNode> rounded = new ArrayList<>();
    List<AggregateCall> calls = new ArrayList<>();
    for (AggregateCall call : aggregate.getAggCallList()) {
      SqlAggFunction function = call.getAggregation();
      List<Integer> operands = new ArrayList<>(call.getArgList());
      for (int i = 0; !takesExactTimes(function) && i < operands.size(); i++) {
        if (exact.get(operands.get(i))) {
          RelDataTypeField declared =
              aggregate.getInput().getRowType().getFieldList().get(operands.get(i));
          RexNode field = Nodes.field(input, operands.get(i));
          operands.set(i, Nodes.width(input) + rounded.size());
          rounded.add(
              call.isDistinct() || SqlTypeUtil.isCollection(call.getType())
                  ? plan.times().unrounded(field, declared.getType(), declared.getName(), function)
                  : plan.times().rounded(field, declared.getType()));
        }
      }
      boolean givesExact = chooses(function) && exact.get(operands.get(0));
      calls.add(
          AggregateCall.create(
              call.getParserPosition(),
              function,
              call.isDistinct(),
              call.isApproximate(),
              call.ignoreNulls(),
              call.rexList,
              operands,
              call.filterArg,
              call.distinctKeys,
              call.collation,
              givesExact ? plan.times().type(call.getType()) : call.getType(),
              call.name));
    }
    return aggregate.copy(
        aggregate.getTraitSet(),
        rounded.isEmpty() ? input : Nodes.append(input, rounded),
        aggregate.getGroupSet(),
        aggregate.getGroupSets(),
        calls);
  }

  RexNode rewrite(RexOver over, ExactTimeExpressions expressions) {
    SqlAggFunction function = over.getAggOperator();
    List<RexNode> operands = new ArrayList<>();
    for (RexNode operand : over.getOperands()) {
      operands.add(
          takesExactTimes(function)
              ? expressions.rewrite(operand)
              : over.isDistinct()
                  ? expressions.unrounded(operand, function)
                  : expressions.rounded(operand));
    }
    // LEAD and LAG also return their last operand.
    boolean givesExact =
        chooses(function)
            && (ExactTimes.isExact(over.getType(), operands.get(0).getType())
                || (operands.size() == 3
                    && ExactTimes.isExact(over.getType(), operands.get(2).getType())));
    for (int i = 0; givesExact && i < operands.size(); i += 2) {
      operands.set(i, plan.times().of(operands.get(i)));
    }
    RexWindow window = over.getWindow();
    List<RexNode> offsets =
        Stream.of(window.getLowerBound(), window.getUpperBound())
            .map(RexWindowBound::getOffset)
            .filter(offset -> offset != null && !window.isRows())
            .toList();
    // Months differ in length.
    boolean takesExact = offsets.stream().allMatch(offset -> ExactTimes.isTime(offset.getType()));
    boolean exactKey = false;
    ImmutableList.Builder<RexFieldCollation> order = ImmutableList.builder();
    for (RexFieldCollation key : window.orderKeys) {
      RexNode value =
          takesExact
              ? expressions.rewrite(key.left)
              : expressions.unrounded(key.left, "RANGE frame");
      exactKey |= ExactTimes.isExact(key.left.getType(), value.getType());
      order.add(new RexFieldCollation(value, key.right));
    }
    boolean exactOffsets = exactKey && !offsets.isEmpty();
    return plan.times()
        .rex()
        .makeOver(
            givesExact ? plan.times().type(over.getType()) : over.getType(),
            function,
            operands,
            window.partitionKeys.stream().map(expressions::rewrite).toList(),
            order.build(),
            bound(window.getLowerBound(), exactOffsets, expressions),
            bound(window.getUpperBound(), exactOffsets, expressions),
            window.getExclude(),
            window.isRows(),
            true,
            false,
            over.isDistinct(),
            over.ignoreNulls());
  }

  private RexWindowBound bound(
      RexWindowBound bound, boolean exact, ExactTimeExpressions expressions) {
    RexNode offset = bound.getOffset();
    if (!exact || offset == null) {
      return bound.accept(expressions.rounding());
    }
    RexNode millis = plan.times().of(expressions.withDigits(offset));
    return bound.isPreceding()
        ? RexWindowBounds.preceding(millis)
        : RexWindowBounds.following(millis);
  }

  private static boolean chooses(SqlAggFunction function) {
    return CHOOSING.contains(function.getKind()) || ExtraFunction.isDiscretePercentile(function);
  }

  private static boolean takesExactTimes(SqlAggFunction function) {
    return chooses(function) || COUNTING.contains(function.getKind());
  }
}
