package dev.sieve.optimizer.workaround;

import com.google.common.collect.Iterables;
import dev.sieve.logical.DeepShuttle;
import dev.sieve.logical.Scalars;
import dev.sieve.runtime.scalar.Choices;
import dev.sieve.scalar.Fallibility;
import dev.sieve.scalar.InternalFunction;
import java.util.List;
import org.apache.calcite.linq4j.tree.Types;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.type.ReturnTypes;

/**
 * Turns {@code CASE WHEN c THEN r ELSE s END} on ROW values into {@code CHOOSE(c, r, s)}, if only
 * its first condition can fail.
 *
 * <p>The fault: the code that Calcite generates for such a CASE does not compile. A scalar
 * sub-query that returns a ROW needs one.
 */
final class RowCases extends DeepShuttle {
  private static final SqlOperator CHOOSE =
      new InternalFunction(
          "CHOOSE",
          ReturnTypes.ARG1,
          Types.lookupMethod(Choices.class, "choose", boolean.class, Object.class, Object.class));

  private final RexBuilder rex;

  RowCases(RexBuilder rex) {
    this.rex = rex;
  }

  @Override
  public RexNode visitCall(RexCall original) {
    RexNode visited = super.visitCall(original);
    if (!(visited instanceof RexCall call)
        || !call.isA(SqlKind.CASE)
        || !call.getType().isStruct()
        || !original.operands.stream().skip(1).allMatch(Fallibility::isHarmless)) {
      return visited;
    }
    RexNode result = Iterables.getLast(call.operands);
    for (int i = call.operands.size() - 3; i >= 0; i -= 2) {
      result =
          rex.makeCall(
              call.getType(),
              CHOOSE,
              List.of(Scalars.isTrue(rex, call.operands.get(i)), call.operands.get(i + 1), result));
    }
    return result;
  }
}
