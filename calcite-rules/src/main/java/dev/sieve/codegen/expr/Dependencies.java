package dev.sieve.codegen.expr;

import dev.sieve.scalar.FunctionTable;
import java.util.IdentityHashMap;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLambda;
import org.apache.calcite.rex.RexNode;

/** Finds what the value of an expression depends on, once for each of its parts. */
final class Dependencies {
  /** What {@link #of} gives in place of the index of a column. */
  private static final int NO_COLUMN = -1;

  private static final int SEVERAL_COLUMNS = -2;
  private static final int IMPURE = -3;

  private final IdentityHashMap<RexNode, Integer> known = new IdentityHashMap<>();

  /** Whether it has no side effect, and gives equal values for equal rows. */
  boolean isPure(RexNode node) {
    return of(node) != IMPURE;
  }

  /** Whether it has one value for all rows of a run. */
  boolean isConstant(RexNode node) {
    return of(node) == NO_COLUMN;
  }

  /** The one column that its value depends on, or a negative number. */
  int soleColumn(RexNode node) {
    return of(node);
  }

  private int of(RexNode node) {
    if (node instanceof RexInputRef column) {
      return column.getIndex();
    } else if (node instanceof RexFieldAccess access) {
      return of(access.getReferenceExpr());
    } else if (!(node instanceof RexCall)) {
      return node instanceof RexLambda ? IMPURE : NO_COLUMN;
    }
    Integer result = known.get(node);
    if (result == null) {
      RexCall call = (RexCall) node;
      result = FunctionTable.volatility(call).isPure() ? NO_COLUMN : IMPURE;
      for (RexNode operand : call.getOperands()) {
        result = combine(result, of(operand));
      }
      known.put(node, result);
    }
    return result;
  }

  private static int combine(int a, int b) {
    if (a == NO_COLUMN || b == NO_COLUMN || a == b) {
      return a == NO_COLUMN ? b : a;
    }
    return a == IMPURE || b == IMPURE ? IMPURE : SEVERAL_COLUMNS;
  }
}
