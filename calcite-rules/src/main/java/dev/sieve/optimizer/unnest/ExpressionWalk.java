package dev.sieve.optimizer.unnest;

import com.google.common.collect.Iterables;
import dev.sieve.logical.Scalars;
import dev.sieve.optimizer.unnest.decorrelate.BranchConditions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Hands each sub-query of an expression to an {@link Expansion}, with what its place says about it:
 * whether UNKNOWN differs from FALSE there, and which conditions guard it.
 */
final class ExpressionWalk extends RexShuttle {
  private final Expansion expansion;
  private final BranchConditions guards;
  private final RexBuilder rex;

  ExpressionWalk(Expansion expansion, BranchConditions guards) {
    this.expansion = expansion;
    this.guards = guards;
    this.rex = guards.rex();
  }

  /** Expands a condition whose UNKNOWN is as good as FALSE, which makes for cheaper keys. */
  RexNode condition(RexNode node) {
    SubQueryPredicate predicate = SubQueryPredicate.of(node);
    if (predicate != null) {
      return decide(predicate, JoinRelType.LEFT_MARK);
    }
    return (node.isA(SqlKind.AND) || node.isA(SqlKind.OR)) && Scalars.hasSubQuery(node)
        ? connective((RexCall) node, ExpressionWalk::condition)
        : node.accept(this);
  }

  RexNode decide(SubQueryPredicate predicate, JoinRelType type) {
    RexSubQuery subQuery = withFieldOperands(predicate.subQuery());
    return expansion.decide(
        new SubQueryPredicate(subQuery, predicate.negated(), predicate.unknownMatches()),
        type,
        guards);
  }

  @Override
  public RexNode visitCall(RexCall call) {
    if (!Scalars.hasSubQuery(call)) {
      return expansion.localize(call);
    }
    SubQueryPredicate predicate = SubQueryPredicate.of(call);
    if (predicate != null && !call.isA(SqlKind.NOT)) {
      return decide(predicate, JoinRelType.LEFT_MARK);
    }
    return switch (call.getKind()) {
      case AND, OR -> connective(call, (walk, operand) -> operand.accept(walk));
      case CASE -> branches(call);
      default -> super.visitCall(call);
    };
  }

  @Override
  public RexNode visitSubQuery(RexSubQuery subQuery) {
    return expansion.value(withFieldOperands(subQuery), guards);
  }

  @Override
  public RexNode visitFieldAccess(RexFieldAccess access) {
    return expansion.localize(super.visitFieldAccess(access));
  }

  /** A join may evaluate an operand more than once, and takes no constant for a key. */
  private RexSubQuery withFieldOperands(RexSubQuery subQuery) {
    List<RexNode> fields = new ArrayList<>();
    for (RexNode original : subQuery.operands) {
      RexNode operand = original.accept(this);
      fields.add(
          operand instanceof RexInputRef ? operand : expansion.append(guards.protect(operand)));
    }
    return subQuery.clone(subQuery.getType(), fields);
  }

  private RexNode connective(RexCall call, BiFunction<ExpressionWalk, RexNode, RexNode> expand) {
    SqlOperator undecided =
        call.isA(SqlKind.AND) ? SqlStdOperatorTable.IS_NOT_FALSE : SqlStdOperatorTable.IS_NOT_TRUE;
    List<RexNode> operands = new ArrayList<>();
    ExpressionWalk walk = this;
    for (RexNode operand : call.operands) {
      operands.add(expand.apply(walk, operand));
      walk = walk.under(undecided, Iterables.getLast(operands));
    }
    return Scalars.fit(rex, RexUtil.flatten(rex, rex.makeCall(call.op, operands)), call.getType());
  }

  private RexNode branches(RexCall call) {
    List<RexNode> operands = new ArrayList<>();
    ExpressionWalk walk = this;
    for (int i = 0; i + 1 < call.operands.size(); i += 2) {
      RexNode when = walk.condition(call.operands.get(i));
      operands.add(when);
      operands.add(call.operands.get(i + 1).accept(walk.under(SqlStdOperatorTable.IS_TRUE, when)));
      walk = walk.under(SqlStdOperatorTable.IS_NOT_TRUE, when);
    }
    operands.add(Iterables.getLast(call.operands).accept(walk));
    return call.clone(call.getType(), operands);
  }

  private ExpressionWalk under(SqlOperator test, RexNode condition) {
    return new ExpressionWalk(expansion, guards.and(rex.makeCall(test, condition)));
  }
}
