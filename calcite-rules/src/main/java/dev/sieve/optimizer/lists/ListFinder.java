package dev.sieve.optimizer.lists;

import dev.sieve.SieveConfig;
import dev.sieve.logical.list.ListOperator;
import dev.sieve.logical.list.ListParameter;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLambda;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/**
 * Finds the lists in an expression of a plan, where they are search arguments, or chains of
 * comparisons, and puts them on sets.
 */
final class ListFinder extends FlatShuttle {
  private final RexBuilder rex;
  private final SargLists sargs;
  private final ChainLists chains;

  ListFinder(RelOptCluster cluster, SieveConfig config) {
    this.rex = cluster.getRexBuilder();
    this.sargs = new SargLists(cluster, config.strategy());
    this.chains = new ChainLists(cluster, config.strategy());
  }

  /** Whether some of a program's expressions could be a list. It is much cheaper than a search. */
  static boolean mayFindIn(RexProgram program) {
    int inequalities = 0;
    for (RexNode node : program.getExprList()) {
      inequalities += node.isA(SqlKind.NOT_EQUALS) ? 1 : 0;
      if (node.isA(SqlKind.SEARCH)
          || node.isA(SqlKind.OR)
          || node instanceof ListParameter
          || ListOperator.of(node) != null) {
        return true;
      }
    }
    return inequalities > 1;
  }

  @Override
  public RexNode visitCall(RexCall call) {
    RexNode found =
        switch (call.getKind()) {
          case SEARCH -> {
            RexCall search = (RexCall) super.visitCall(call);
            RexNode lists = sargs.split(search);
            yield lists == null ? search : lists;
          }
          case OR -> chain(call, RelOptUtil.disjunctions(call), false);
          case AND -> chain(call, RexUtil.flattenAnd(List.of(call)), true);
          case EQUALS, NOT_EQUALS -> chain(call, List.of(call), call.isA(SqlKind.NOT_EQUALS));
          case NOT -> not(call);
          default -> super.visitCall(call);
        };
    return rex.ensureType(call.getType(), found, false);
  }

  /** A lambda is compiled by Calcite alone. */
  @Override
  public RexNode visitLambda(RexLambda lambda) {
    return lambda;
  }

  private RexNode not(RexCall call) {
    RexNode operand = call.getOperands().get(0).accept(this);
    return operand.equals(call.getOperands().get(0)) && ListOperator.of(operand) == null
        ? call
        : ListOperator.not(rex, operand);
  }

  private RexNode chain(RexCall call, List<RexNode> terms, boolean negated) {
    List<RexNode> merged = chains.merge(terms, negated);
    if (merged == null) {
      return super.visitCall(call);
    }
    List<RexNode> operands = visitList(merged);
    return negated
        ? RexUtil.composeConjunction(rex, operands)
        : RexUtil.composeDisjunction(rex, operands);
  }
}
