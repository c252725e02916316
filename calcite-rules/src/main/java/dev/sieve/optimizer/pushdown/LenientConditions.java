package dev.sieve.optimizer.pushdown;

import dev.sieve.logical.Scalars;
import dev.sieve.scalar.Fallibility;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Makes, of a condition that can fail, one that cannot, and that passes every row on which the
 * first is TRUE or fails. It filters a table early, while the condition itself waits behind its
 * guards.
 *
 * <pre>a / b &gt; 1  gives  a / NULLIF(b, 0) &gt; 1 OR NULLIF(b, 0) IS NULL</pre>
 */
final class LenientConditions extends RexShuttle {
  private final RexBuilder rex;
  private final IntPredicate isStored;

  /** The expressions that are NULL where the condition would have failed. */
  private final List<RexNode> failures = new ArrayList<>();

  private LenientConditions(RexBuilder rex, IntPredicate isStored) {
    this.isStored = isStored;
    this.rex = rex;
  }

  /**
   * The lenient condition, unless something else than a division or a cast can fail.
   *
   * @param isStored whether a column comes straight from a table
   */
  static List<RexNode> of(RexBuilder rex, RexNode condition, IntPredicate isStored) {
    LenientConditions shuttle = new LenientConditions(rex, isStored);
    List<RexNode> branches = new ArrayList<>(List.of(condition.accept(shuttle)));
    shuttle.failures.forEach(
        value -> branches.add(rex.makeCall(SqlStdOperatorTable.IS_NULL, value)));
    RexNode lenient = RexUtil.composeDisjunction(rex, branches);
    return Fallibility.isHarmless(lenient) ? List.of(lenient) : List.of();
  }

  @Override
  public RexNode visitCall(RexCall call) {
    if (Fallibility.of(call) == Fallibility.NONE) {
      return call;
    }
    List<RexNode> operands = new ArrayList<>(visitList(call.operands));
    RelDataType type = rex.getTypeFactory().createTypeWithNullability(call.getType(), true);
    if (call.op.equals(SqlStdOperatorTable.CAST) && operands.size() == 1) {
      // The code that Calcite generates for a SAFE_CAST of a CASE does not compile, and a computed
      // column may be one.
      if (RexUtil.find(SqlKind.CASE).contains(operands.get(0))
          || !Scalars.inputs(call).asList().stream().allMatch(isStored::test)) {
        return call;
      }
      RexNode value = rex.makeAbstractCast(type, operands.get(0), true);
      failures.add(value);
      return value;
    }
    if (call.isA(SqlKind.DIVIDE) || call.isA(SqlKind.MOD)) {
      RexNode divisor = operands.get(1);
      if (!SqlTypeUtil.isNumeric(divisor.getType())) {
        return call;
      }
      RexNode isZero =
          rex.makeCall(SqlStdOperatorTable.EQUALS, divisor, rex.makeZeroLiteral(divisor.getType()));
      operands.set(1, Scalars.choose(rex, isZero, rex.makeNullLiteral(divisor.getType()), divisor));
      failures.add(operands.get(1));
    }
    return call.clone(type, operands);
  }
}
