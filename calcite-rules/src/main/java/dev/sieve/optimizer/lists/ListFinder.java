package dev.sieve.optimizer.lists;

import dev.sieve.SieveConfig;
import dev.sieve.logical.list.Comparison;
import dev.sieve.logical.list.ListOperator;
import dev.sieve.logical.list.ListParameter;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLambda;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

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
    this.chains = new ChainLists(rex, config.strategy());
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

  /**
   * The key without the casts that change no value, so that a column is read as it is. A cast from
   * DECIMAL is not among them, since a value may have more digits than its type says.
   */
  static RexNode bareKey(RexNode key) {
    if (!(key instanceof RexCall cast)
        || !cast.isA(SqlKind.CAST)
        || cast.getOperands().size() > 1) {
      return key;
    }
    RexNode operand = cast.getOperands().get(0);
    RelDataType from = operand.getType();
    RelDataType to = cast.getType();
    boolean same =
        SqlTypeUtil.isIntType(from)
            ? SqlTypeUtil.isExactNumeric(to) && RexUtil.isLosslessCast(cast)
            : from.getSqlTypeName() == SqlTypeName.VARCHAR
                && to.getSqlTypeName() == SqlTypeName.VARCHAR
                && SqlTypeUtil.comparePrecision(from.getPrecision(), to.getPrecision()) <= 0
                && Objects.equals(Comparison.collator(from), Comparison.collator(to));
    return same && (to.isNullable() || !from.isNullable()) ? bareKey(operand) : key;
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
