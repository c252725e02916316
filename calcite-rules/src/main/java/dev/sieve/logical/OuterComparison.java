package dev.sieve.logical;

import dev.sieve.scalar.KeyKind;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.jspecify.annotations.Nullable;

/**
 * A correlated condition in the form {@code inner operator outer}, where {@code inner} does not use
 * the outer row, and {@code outer} uses no inner field.
 */
public record OuterComparison(SqlOperator operator, RexNode inner, RexNode outer) {
  public static @Nullable OuterComparison of(RexNode condition, OuterRow row) {
    return of(condition, side -> !row.isUsedBy(side), side -> Scalars.inputs(side).isEmpty());
  }

  public static @Nullable OuterComparison of(
      RexNode condition, Predicate<RexNode> isInner, Predicate<RexNode> isOuter) {
    if (!(condition instanceof RexCall call)
        || !call.isA(SqlKind.BINARY_COMPARISON)
        || !Scalars.isDeterministic(call)) {
      return null;
    }
    RexNode first = call.operands.get(0);
    RexNode second = call.operands.get(1);
    if (isInner.test(first) && isOuter.test(second)) {
      return new OuterComparison(call.op, first, second);
    }
    SqlOperator reverse = call.op.reverse();
    return reverse != null && isInner.test(second) && isOuter.test(first)
        ? new OuterComparison(reverse, second, first)
        : null;
  }

  /** Whether one of the conditions equates an inner value with one of the outer row. */
  public static boolean hasKey(List<RexNode> conditions, OuterRow row) {
    return conditions.stream()
        .map(condition -> of(Scalars.withoutTruthTest(condition), row))
        .anyMatch(
            c ->
                c != null
                    && c.isEquality()
                    && !Scalars.inputs(c.inner).isEmpty()
                    && row.isUsedBy(c.outer));
  }

  public boolean isEquality() {
    return operator.kind == SqlKind.EQUALS || operator.kind == SqlKind.IS_NOT_DISTINCT_FROM;
  }

  /** Whether the inner rows that satisfy it are one group of a GROUP BY on {@code inner}. */
  public boolean selectsOneGroup() {
    return isEquality()
        && KeyKind.of(inner.getType()) == KeyKind.EXACT
        && KeyKind.of(outer.getType()) == KeyKind.EXACT
        && inner.getType().getFamily().equals(outer.getType().getFamily());
  }

  public RexNode with(RexBuilder rex, RexNode newInner) {
    return rex.makeCall(operator, newInner, outer);
  }
}
