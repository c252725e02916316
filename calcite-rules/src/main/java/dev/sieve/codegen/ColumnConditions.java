package dev.sieve.codegen;

import static dev.sieve.runtime.vector.Truth.FALSE;
import static dev.sieve.runtime.vector.Truth.TRUE;
import static dev.sieve.runtime.vector.Truth.UNKNOWN;

import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.Junction;
import dev.sieve.runtime.expr.TruthMapping;
import dev.sieve.runtime.expr.compare.NullCondition;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Sarg;
import org.jspecify.annotations.Nullable;

/** Turns simple predicates into conditions that work on whole columns. */
final class ColumnConditions {
  /** A Sarg with more ranges is a job for a set. */
  private static final int MAX_RANGES = 16;

  private final RelNode input;
  private final Comparisons comparisons;

  private ColumnConditions(RelNode input, Codegen codegen) {
    this.input = input;
    this.comparisons = new Comparisons(input, codegen);
  }

  /** Returns null if the predicate needs generated code. */
  static @Nullable Condition of(RexNode predicate, RelNode input, Codegen codegen) {
    return new ColumnConditions(input, codegen).convert(predicate);
  }

  private @Nullable Condition convert(RexNode predicate) {
    if (predicate instanceof RexInputRef column && SqlTypeUtil.isBoolean(column.getType())) {
      return Comparisons.isTrue(column.getIndex());
    }
    if (!(predicate instanceof RexCall call) || call.getOperator() instanceof RuntimeCall) {
      return null;
    }
    return switch (call.getKind()) {
      case AND -> junction(call, FALSE);
      case OR -> junction(call, TRUE);
      case NOT -> map(convert(operand(call)), TRUE, FALSE, UNKNOWN);
      case IS_TRUE -> map(convert(operand(call)), FALSE, TRUE, FALSE);
      case IS_NOT_TRUE -> map(convert(operand(call)), TRUE, FALSE, TRUE);
      case IS_FALSE -> map(convert(operand(call)), TRUE, FALSE, FALSE);
      case IS_NOT_FALSE -> map(convert(operand(call)), FALSE, TRUE, TRUE);
      case IS_NULL -> isNull(operand(call));
      case IS_NOT_NULL -> map(isNull(operand(call)), TRUE, FALSE, UNKNOWN);
      case NOT_EQUALS -> map(comparisons.convert(call, SqlKind.EQUALS), TRUE, FALSE, UNKNOWN);
      case EQUALS, LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL ->
          comparisons.convert(call, call.getKind());
      case SEARCH -> search(call);
      default -> null;
    };
  }

  private @Nullable Condition isNull(RexNode operand) {
    // Calcite's IS NULL of a row looks at its fields.
    return operand instanceof RexInputRef column && !column.getType().isStruct()
        ? new NullCondition(column.getIndex())
        : map(convert(operand), FALSE, FALSE, TRUE);
  }

  /** Expands a Sarg as Calcite's code generator does, which settles what NaN and NULL give. */
  private @Nullable Condition search(RexCall call) {
    return call.getOperands().get(1) instanceof RexLiteral literal
            && literal.getValue() instanceof Sarg<?> sarg
            && sarg.rangeSet.asRanges().size() <= MAX_RANGES
        ? convert(RexUtil.expandSearch(input.getCluster().getRexBuilder(), null, call))
        : null;
  }

  private @Nullable Condition junction(RexCall call, byte decisive) {
    Condition range = decisive == FALSE ? comparisons.range(call.getOperands()) : null;
    if (range != null) {
      return range;
    }
    List<Condition> operands = new ArrayList<>();
    for (RexNode operand : call.getOperands()) {
      Condition condition = convert(operand);
      if (condition == null) {
        return null;
      }
      operands.add(condition);
    }
    return new Junction(List.copyOf(operands), decisive);
  }

  private static @Nullable Condition map(
      @Nullable Condition operand, byte ifFalse, byte ifTrue, byte ifUnknown) {
    return operand == null ? null : new TruthMapping(operand, ifFalse, ifTrue, ifUnknown);
  }

  private static RexNode operand(RexCall call) {
    return call.getOperands().get(0);
  }
}
