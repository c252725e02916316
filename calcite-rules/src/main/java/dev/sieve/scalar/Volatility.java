package dev.sieve.scalar;

import com.google.common.collect.Comparators;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexLambda;
import org.apache.calcite.rex.RexNode;

/** What the value of an expression depends on besides its row, from the least to the most. */
public enum Volatility {
  /** Nothing. On constants, it may be computed while the statement is planned. */
  IMMUTABLE,
  /** The execution: its clock, its user or its parameters. */
  STABLE,
  /**
   * It has a function that Sieve does not know, such as a host's, which claims to be deterministic.
   * It may count, log or be slow, so it is never folded, cached or run on several threads.
   */
  UNKNOWN,
  /** It may give another value each time. */
  VOLATILE;

  public static Volatility of(RexNode expression) {
    if (expression instanceof RexCall call) {
      Volatility most = FunctionTable.volatility(call);
      for (RexNode operand : call.operands) {
        most = Comparators.max(most, of(operand));
      }
      return most;
    } else if (expression instanceof RexFieldAccess access) {
      return of(access.getReferenceExpr());
    } else if (expression instanceof RexLambda lambda) {
      return Comparators.max(UNKNOWN, of(lambda.getExpression()));
    }
    return expression instanceof RexDynamicParam ? STABLE : IMMUTABLE;
  }

  /** Whether it is known to give one value for one row throughout an execution, and do no more. */
  public static boolean isPure(RexNode expression) {
    return of(expression).isPure();
  }

  public boolean isPure() {
    return compareTo(STABLE) <= 0;
  }

  /** Whether it is pure or claims to be, so that it may move as Calcite would move it. */
  public static boolean isDeterministic(RexNode expression) {
    return of(expression) != VOLATILE;
  }
}
