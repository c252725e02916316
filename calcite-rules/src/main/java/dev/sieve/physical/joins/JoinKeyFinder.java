package dev.sieve.physical.joins;

import dev.sieve.codegen.SieveRel;
import dev.sieve.runtime.join.probe.JoinKey;
import dev.sieve.runtime.join.probe.NullMode;
import dev.sieve.runtime.vector.KeyType;
import dev.sieve.scalar.Fallibility;
import dev.sieve.scalar.KeyTypes;
import dev.sieve.scalar.Volatility;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** Finds the conjuncts of a join's condition that can be hash keys. */
final class JoinKeyFinder {
  private final Join join;
  private final RexBuilder rex;
  private final int leftWidth;
  private final boolean mark;
  private final List<JoinCondition.Key> keys = new ArrayList<>();

  JoinKeyFinder(Join join) {
    this.join = join;
    this.rex = join.getCluster().getRexBuilder();
    this.leftWidth = join.getLeft().getRowType().getFieldCount();
    this.mark = join.getJoinType() == JoinRelType.LEFT_MARK;
  }

  JoinCondition split() {
    List<RexNode> residual = new ArrayList<>();
    for (RexNode conjunct : conjuncts(CommonFactors.pull(rex, join.getCondition()))) {
      if (!addKey(conjunct) && !addOneSided(conjunct)) {
        residual.add(conjunct);
      }
    }
    return new JoinCondition(List.copyOf(keys), List.copyOf(residual));
  }

  /** The conjuncts, also of {@code (a AND b) IS TRUE} and {@code (a AND b) IS NOT FALSE}. */
  private List<RexNode> conjuncts(RexNode condition) {
    List<RexNode> result = new ArrayList<>();
    for (RexNode conjunct : RelOptUtil.conjunctions(condition)) {
      if (conjunct instanceof RexCall test && isTruthTest(test) && operand(test).isA(SqlKind.AND)) {
        for (RexNode part : RelOptUtil.conjunctions(operand(test))) {
          result.addAll(conjuncts(rex.makeCall(test.getOperator(), part)));
        }
      } else {
        result.add(conjunct);
      }
    }
    return result;
  }

  private boolean addKey(RexNode conjunct) {
    if (!(conjunct instanceof RexCall call)) {
      return false;
    }
    // In a mark join, an equality that is UNKNOWN makes the mark UNKNOWN.
    NullMode nulls = mark ? NullMode.NULL_AWARE : NullMode.STRICT;
    RexCall comparison = call;
    if (isTruthTest(call) && operand(call) instanceof RexCall tested) {
      nulls = call.isA(SqlKind.IS_TRUE) ? NullMode.STRICT : NullMode.NULL_AWARE;
      comparison = tested;
    } else if (call.isA(SqlKind.IS_NOT_TRUE)
        && operand(call) instanceof RexCall tested
        && tested.isA(SqlKind.NOT_EQUALS)) {
      nulls = NullMode.NULL_AWARE;
      comparison = (RexCall) rex.makeCall(SqlStdOperatorTable.EQUALS, tested.getOperands());
    }
    // A test of the truth value turns UNKNOWN into TRUE or FALSE, which a mark's keys cannot do.
    boolean unknownCountsAsTrue = nulls == NullMode.NULL_AWARE && !comparison.equals(call);
    RexCall collapsed = RelOptUtil.collapseExpandedIsNotDistinctFromExpr(comparison, rex);
    if (collapsed.isA(SqlKind.IS_NOT_DISTINCT_FROM)) {
      // "a = b OR a IS NULL AND b IS NULL" is UNKNOWN, not FALSE, when one operand is NULL.
      return (nulls == NullMode.STRICT || !comparison.getType().isNullable())
          && addKey(collapsed.getOperands(), NullMode.NULL_SAFE);
    }
    return comparison.isA(SqlKind.EQUALS)
        && !(mark && unknownCountsAsTrue)
        && addKey(comparison.getOperands(), nulls);
  }

  private boolean addKey(List<RexNode> operands, NullMode nulls) {
    RexNode a = operands.get(0);
    RexNode b = operands.get(1);
    boolean constantsServe = !join.getJoinType().projectsRight() || mark;
    if (isOver(a, true, constantsServe) && isOver(b, false, constantsServe)) {
      return addKey(a, b, nulls);
    }
    return isOver(b, true, constantsServe)
        && isOver(a, false, constantsServe)
        && addKey(b, a, nulls);
  }

  /**
   * Makes a key of a predicate over one input. As a residual, it would be tested against a whole
   * chain for each row that fails it, in a join that should stop early.
   */
  private boolean addOneSided(RexNode conjunct) {
    if ((join.getJoinType().projectsRight() && !mark) || !Fallibility.isHarmless(conjunct)) {
      return false;
    }
    return addKey(
        List.of(conjunct, rex.makeLiteral(true)), mark ? NullMode.NULL_AWARE : NullMode.STRICT);
  }

  private boolean addKey(RexNode left, RexNode right, NullMode requested) {
    boolean columnar = SieveRel.isColumnar(join.getLeft()) || SieveRel.isColumnar(join.getRight());
    KeyType type = KeyTypes.of(left.getType(), right.getType(), columnar);
    if (type == null
        && requested == NullMode.NULL_SAFE
        && SqlTypeUtil.equalSansNullability(left.getType(), right.getType())) {
      // Rows and arrays are distinct exactly when they are in different groups.
      type = KeyTypes.ofGroup(left.getType(), columnar);
    }
    NullMode nulls =
        left.getType().isNullable() || right.getType().isNullable() ? requested : NullMode.STRICT;
    if (type == null
        || (nulls == NullMode.NULL_AWARE
            && keys.stream().filter(key -> key.nulls() == NullMode.NULL_AWARE).count()
                == JoinKey.MAX_NULL_AWARE)) {
      return false;
    }
    keys.add(new JoinCondition.Key(left, RexUtil.shift(right, -leftWidth), type, nulls));
    return true;
  }

  private boolean isOver(RexNode expression, boolean left, boolean orConstant) {
    ImmutableBitSet fields = RelOptUtil.InputFinder.bits(expression);
    if (!Volatility.isDeterministic(expression)) {
      return false;
    }
    if (fields.isEmpty()) {
      return orConstant && Fallibility.isHarmless(expression);
    }
    return left ? fields.length() <= leftWidth : fields.nextSetBit(0) >= leftWidth;
  }

  private static boolean isTruthTest(RexCall call) {
    return call.isA(SqlKind.IS_TRUE) || call.isA(SqlKind.IS_NOT_FALSE);
  }

  private static RexNode operand(RexCall call) {
    return call.getOperands().get(0);
  }
}
