package dev.sieve.sql.validator;

import com.google.common.base.Ascii;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;

/**
 * Turns {@code COALESCE(COALESCE(COALESCE(a, b), c), d)} into {@code COALESCE(a, b, c, d)}.
 *
 * <p>The fault: Calcite writes each operand but the last twice, so a nest doubles at each level.
 */
public final class NestedCoalesce {
  private NestedCoalesce() {}

  /** Rewrites a call as it was parsed. Two levels stay as they are. */
  public static SqlCall flatten(SqlCall call) {
    return depth(call) > 2
        ? call.getOperator().createCall(call.getParserPosition(), operands(call).toList())
        : call;
  }

  static boolean isCoalesce(SqlNode node) {
    return node instanceof SqlCall call
        && Ascii.equalsIgnoreCase(call.getOperator().getName(), "COALESCE");
  }

  private static int depth(SqlNode node) {
    return isCoalesce(node)
        ? 1
            + ((SqlCall) node)
                .getOperandList().stream().mapToInt(NestedCoalesce::depth).max().orElse(0)
        : 0;
  }

  private static Stream<SqlNode> operands(SqlNode node) {
    return isCoalesce(node)
        ? ((SqlCall) node).getOperandList().stream().flatMap(NestedCoalesce::operands)
        : Stream.of(node);
  }
}
