package dev.sieve.optimizer.lists;

import dev.sieve.logical.list.ListOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;

/**
 * Tells, before planning, whether Sieve may end up running a part of a plan as a list or beside
 * one.
 */
final class ListCandidates extends RexShuttle {
  private boolean found;

  private ListCandidates() {}

  static boolean areIn(RelNode plan) {
    ListCandidates search = new ListCandidates();
    plan.accept(search);
    return search.found
        || plan instanceof Join
        || plan.getInputs().stream().anyMatch(ListCandidates::areIn);
  }

  @Override
  public RexNode visitCall(RexCall call) {
    found |=
        call.isA(SqlKind.OR)
            || call.isA(SqlKind.SEARCH)
            || ListOperator.of(call) != null
            || (call.isA(SqlKind.AND)
                && call.getOperands().stream().filter(o -> o.isA(SqlKind.NOT_EQUALS)).count() > 1);
    return found ? call : super.visitCall(call);
  }

  @Override
  public RexNode visitSubQuery(RexSubQuery query) {
    found = true;
    return query;
  }
}
