package dev.sieve.list.rule;

import dev.sieve.list.ListOperator;
import dev.sieve.plan.Plans;
import java.util.List;
import org.apache.calcite.adapter.jdbc.JdbcRules;
import org.apache.calcite.adapter.jdbc.JdbcToEnumerableConverter;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlFunction;
import org.jspecify.annotations.Nullable;

/**
 * Sends a database the conjuncts beside a list that is too long for it. The JDBC adapter takes a
 * whole filter or none of it, and the planner never splits one, so all rows would be fetched.
 *
 * @param input the filter's input, which now runs what was sent
 * @param rest what is left of the condition
 */
record RemoteFilter(RelNode input, @Nullable RexNode rest) {
  static RemoteFilter of(RelNode input, @Nullable RexNode condition) {
    RemoteFilter unchanged = new RemoteFilter(input, condition);
    if (condition == null
        || !(input.stripped() instanceof JdbcToEnumerableConverter converter)
        || !ListOperator.isIn(condition)
        || Plans.anyNode(converter, Sort.class::isInstance)) {
      return unchanged;
    }
    RexBuilder rex = input.getCluster().getRexBuilder();
    Withholding parts = Withholding.of(rex, List.of(condition));
    if (parts.offered().isEmpty() || callsUserFunction(parts.offered().get(0))) {
      return unchanged;
    }
    RelNode remote = converter.getInput();
    RelNode filter =
        new JdbcRules.JdbcFilter(
            input.getCluster(), remote.getTraitSet(), remote, parts.offered().get(0));
    return new RemoteFilter(
        converter.copy(converter.getTraitSet(), List.of(filter)),
        RexUtil.composeConjunction(rex, parts.withheld()));
  }

  private static boolean callsUserFunction(RexNode node) {
    return node instanceof RexCall call
        && ((call.getOperator() instanceof SqlFunction function
                && function.getFunctionType().isUserDefined())
            || call.getOperands().stream().anyMatch(RemoteFilter::callsUserFunction));
  }
}
