package dev.sieve.optimizer.unnest;

import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.jspecify.annotations.Nullable;

/**
 * A condition that passes or fails a row by the outcome of one IN, SOME or EXISTS sub-query.
 *
 * @param negated whether the row passes when there is no match
 * @param unknownMatches whether an UNKNOWN comparison counts as a match
 */
record SubQueryPredicate(RexSubQuery subQuery, boolean negated, boolean unknownMatches) {
  /** Returns the predicate that is the same as {@code condition IS TRUE}, or null. */
  static @Nullable SubQueryPredicate of(RexNode condition) {
    return of(condition, false, false);
  }

  private static @Nullable SubQueryPredicate of(
      RexNode node, boolean negated, boolean unknownMatches) {
    if (node instanceof RexSubQuery subQuery) {
      return switch (subQuery.getKind()) {
        case IN, SOME, EXISTS -> new SubQueryPredicate(subQuery, negated, unknownMatches);
        default -> null;
      };
    }
    if (!(node instanceof RexCall call) || call.operands.size() != 1) {
      return null;
    }
    RexNode operand = call.operands.get(0);
    return switch (call.getKind()) {
      case NOT -> of(operand, !negated, !unknownMatches);
      case IS_TRUE -> of(operand, negated, false);
      case IS_NOT_TRUE -> of(operand, !negated, false);
      case IS_FALSE -> of(operand, !negated, true);
      case IS_NOT_FALSE -> of(operand, negated, true);
      default -> null;
    };
  }
}
