package dev.sieve.optimizer.lists;

import dev.sieve.SieveConfig;
import dev.sieve.codegen.SieveRel;
import dev.sieve.logical.context.PlanningContext;
import dev.sieve.logical.list.ListOperator;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableCalc;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.sql.SqlKind;

/**
 * Visits a physical node that is not one of Sieve's. It notes the lists that are left to the node,
 * and turns any that is on a set back into comparisons, since an adapter would not know it.
 */
final class LeftLists extends FlatShuttle {
  private final RelNode owner;
  private final String reason;

  LeftLists(RelNode owner, String reason) {
    this.owner = owner;
    this.reason = reason;
  }

  static RelNode visit(RelNode rel, SieveConfig config) {
    if (rel instanceof SieveRel || (rel instanceof EnumerableCalc && config.lists())) {
      return rel;
    }
    String reason = config.lists() ? "it runs in " + rel.getRelTypeName() : ListRules.SWITCHED_OFF;
    LeftLists visitor = new LeftLists(rel, reason);
    if (rel instanceof Calc calc && !config.lists()) {
      RexProgram program = calc.getProgram();
      program.getExprList().stream()
          .filter(node -> node.isA(SqlKind.SEARCH))
          .forEach(search -> program.expandList(List.of(search)).get(0).accept(visitor));
      return rel;
    }
    return rel.accept(visitor);
  }

  @Override
  public RexNode visitCall(RexCall original) {
    RexCall call = (RexCall) super.visitCall(original);
    ListOperator list = ListOperator.of(call);
    if (list != null || (call.isA(SqlKind.SEARCH) && SargLists.hasList(call))) {
      PlanningContext.of(owner.getCluster())
          .decline("IN list on " + call.getOperands().get(0), reason);
    }
    return list == null ? call : list.toComparisons(owner.getCluster().getRexBuilder(), call);
  }
}
