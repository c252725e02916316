package dev.sieve.optimizer.finetime;

import com.google.common.collect.Sets;
import dev.sieve.logical.list.ListOperator;
import dev.sieve.runtime.expr.list.FineTimes;
import dev.sieve.scalar.TimeFunction;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Rewrites the expressions of one node for exact times. A time that is compared, chosen or shifted
 * stays exact. Any other function gets it in milliseconds, which is exact for EXTRACT and FLOOR.
 */
final class ExactTimeExpressions {
  private static final Set<SqlKind> COMPARING =
      Sets.union(
          SqlKind.BINARY_COMPARISON,
          EnumSet.of(
              SqlKind.IS_DISTINCT_FROM,
              SqlKind.IS_NOT_DISTINCT_FROM,
              SqlKind.IS_NULL,
              SqlKind.IS_NOT_NULL));

  private final ExactTimePlan plan;
  private final ExactTimes times;
  private final RexBuilder rex;
  private final RelDataType input;

  /** The name of the exact column that was read last, for an error. */
  private String column = "";

  ExactTimeExpressions(ExactTimePlan plan, RelDataType input) {
    this.plan = plan;
    this.times = plan.times();
    this.rex = times.rex();
    this.input = input;
  }

  /** The expression, which is an exact time if it comes from one. */
  RexNode rewrite(RexNode node) {
    return visit(node, false);
  }

  /** As {@link #rewrite}, but a literal, a parameter or a text with more digits is exact too. */
  RexNode withDigits(RexNode node) {
    return visit(node, true);
  }

  /** The expression in the type that it had. */
  RexNode rounded(RexNode node) {
    return times.rounded(rewrite(node), node.getType());
  }

  /** The expression in the type that it had, which fails on a time that would lose digits. */
  RexNode unrounded(RexNode node, Object user) {
    RexNode time = rewrite(node);
    return times.unrounded(time, node.getType(), column, user);
  }

  /** A shuttle that gives each expression {@link #rounded}. */
  RexShuttle rounding() {
    return new RexShuttle() {
      @Override
      public RexNode visitCall(RexCall call) {
        return rounded(call);
      }

      @Override
      public RexNode visitFieldAccess(RexFieldAccess access) {
        return rounded(access);
      }
    };
  }

  /** The name of the exact column that was read last. */
  String column() {
    return column;
  }

  /** As {@link #withDigits} if {@code digits}, and otherwise as {@link #rewrite}. */
  RexNode visit(RexNode node, boolean digits) {
    if (node instanceof RexInputRef ref) {
      RelDataTypeField field = input.getFieldList().get(ref.getIndex());
      return reads(field, node) ? new RexInputRef(ref.getIndex(), times.type(ref.getType())) : node;
    } else if (node instanceof RexCorrelVariable variable) {
      return rex.makeCorrel(plan.typeOf(variable), variable.id);
    } else if (node instanceof RexFieldAccess access) {
      RexNode row = rewrite(access.getReferenceExpr());
      int index = access.getField().getIndex();
      reads(row.getType().getFieldList().get(index), node);
      return rex.makeFieldAccess(row, index);
    } else if (node instanceof RexDynamicParam parameter) {
      return digits ? parameter(parameter) : node;
    } else if (node instanceof RexSubQuery subQuery) {
      return new ExactTimePredicates(plan, this).subQuery(subQuery);
    } else if (node instanceof RexOver over) {
      return new ExactTimeAggregates(plan).rewrite(over, this);
    }
    return node instanceof RexCall call ? call(call, digits) : node;
  }

  private boolean reads(RelDataTypeField field, RexNode reference) {
    boolean exact = ExactTimes.isExact(reference.getType(), field.getType());
    if (exact) {
      column = field.getName();
      plan.noteRead();
    }
    return exact;
  }

  private RexNode parameter(RexDynamicParam parameter) {
    RelDataType type = parameter.getType();
    if (!plan.hasExactParameters() || !ExactTimes.isTime(type) || SqlTypeUtil.isInterval(type)) {
      return parameter;
    }
    RexNode fine =
        new RexDynamicParam(times.type(type), FineTimes.exactIndex(parameter.getIndex()));
    return rex.makeCall(
        fine.getType(), SqlStdOperatorTable.COALESCE, List.of(fine, times.of(parameter)));
  }

  /** Whether an expression has an exact column or a sub-query, which may give one, in it. */
  boolean readsExact(RexNode node) {
    if (node instanceof RexSubQuery) {
      return true;
    }
    if (node instanceof RexFieldAccess access
        && !(access.getReferenceExpr() instanceof RexCorrelVariable)) {
      return readsExact(access.getReferenceExpr());
    }
    return node instanceof RexCall call
        ? call.getOperands().stream().anyMatch(this::readsExact)
        : ExactTimes.isExact(node.getType(), rewrite(node).getType());
  }

  private RexNode call(RexCall call, boolean digits) {
    List<RexNode> operands = call.getOperands();
    if (FineTimeSyntax.isMark(call)) {
      return mark(call, digits);
    } else if (ListOperator.of(call) != null) {
      return new ExactTimePredicates(plan, this).list(call);
    } else if (call.isA(SqlKind.SEARCH)) {
      return new ExactTimePredicates(plan, this).search(call);
    } else if (call.isA(COMPARING)) {
      return call.clone(call.getType(), new ExactTimePredicates(plan, this).alike(operands));
    } else if (call.isA(SqlKind.EXTRACT)) {
      return new ExactTimeCalls(plan, this).extract(call);
    } else if (NestedTimes.onlyMovesValues(call) && readsExact(call)) {
      return moved(call);
    } else if (ExactTimes.isTime(call.getType())) {
      RexNode time = new ExactTimeCalls(plan, this).time(call, digits || readsExact(call));
      if (time != null) {
        return time;
      }
    }
    RexNode count = new ExactTimeCalls(plan, this).count(call);
    if (count != null) {
      return count;
    }
    // What a test of two times or a collection does with them is not known.
    boolean tests =
        SqlTypeUtil.isBoolean(call.getType())
            || operands.stream().anyMatch(o -> NestedTimes.isNested(o.getType()));
    boolean mayCompare =
        NestedTimes.isNested(call.getType())
            || (tests
                && operands.stream().filter(o -> NestedTimes.holdsTime(o.getType())).count() > 1);
    List<RexNode> rounded = new ArrayList<>();
    for (RexNode operand : operands) {
      rounded.add(mayCompare ? unrounded(operand, call.getOperator()) : rounded(operand));
    }
    return call.clone(call.getType(), rounded);
  }

  /** A call that puts values into a row or a collection, or takes them out, has them all exact. */
  private RexNode moved(RexCall call) {
    List<RexNode> operands = new ArrayList<>();
    for (RexNode operand : call.getOperands()) {
      operands.add(
          NestedTimes.holdsTime(operand.getType())
              ? times.of(withDigits(operand))
              : rewrite(operand));
    }
    RelDataType type = call.getType();
    return call.clone(NestedTimes.holdsTime(type) ? times.type(type) : type, operands);
  }

  private RexNode mark(RexCall mark, boolean digits) {
    RexNode time = mark.getOperands().get(0);
    BigDecimal value = FineTimeSyntax.valueOf(mark);
    if (TimeFunction.LITERAL.isCalledBy(mark)) {
      return digits ? times.literal(value) : rewrite(time);
    }
    int kept = value.intValue() - ExactTimes.MILLIS_PRECISION;
    if (kept <= 0) {
      return rounded(time);
    }
    RexNode exact = visit(time, digits);
    return kept < FineTimes.NANO_SCALE && ExactTimes.isExact(time.getType(), exact.getType())
        ? times.call(TimeFunction.ROUND_DOWN, exact, times.integer(kept))
        : exact;
  }
}
