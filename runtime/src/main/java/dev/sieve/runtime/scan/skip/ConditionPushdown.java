package dev.sieve.runtime.scan.skip;

import com.google.common.base.Suppliers;
import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.ProjectOperator;
import dev.sieve.runtime.expr.branch.FilterOperator;
import dev.sieve.runtime.pipeline.ObservedOperator;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.pipeline.ValueSet;
import dev.sieve.runtime.scan.ConditionUser;
import dev.sieve.runtime.scan.ScanCondition;
import dev.sieve.runtime.scan.ScanOperator;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Tells a scan of the condition of a filter above it. The filter still tests every row.
 *
 * <pre>
 * Filter($0 &gt; 5 AND $1 LIKE 'a%')          Filter($0 &gt; 5 AND $1 LIKE 'a%')
 *   Project($2, $0)                   =&gt;     Project($2, $0)
 *     Scan                                     Scan, told that $2 is in (5, +inf)
 * </pre>
 */
public final class ConditionPushdown {
  private ConditionPushdown() {}

  /** The input of a filter with this condition. */
  public static Operator into(Operator input, Condition condition) {
    Supplier<ScanCondition> implied = Suppliers.memoize(() -> ImpliedValues.whereTrue(condition));
    return push(input, context -> implied.get().wanted(context));
  }

  /** An operator that is not thread-safe may have a state, and so must see all of its rows. */
  private static Operator push(Operator operator, ScanCondition condition) {
    if (operator instanceof ScanOperator scan) {
      return scan.with(condition);
    } else if (operator instanceof ConditionUser user) {
      return user.with(condition);
    } else if (operator instanceof ObservedOperator observed) {
      return push(observed.operator(), condition)
          .observedAs(observed.nodeId(), observed.consumerId());
    } else if (operator instanceof FilterOperator filter && filter.condition().threadSafe()) {
      return new FilterOperator(
          push(filter.input(), condition), filter.condition(), filter.movable());
    } else if (operator instanceof ProjectOperator project && project.threadSafe()) {
      return new ProjectOperator(
          push(project.input(), beneath(project, condition)),
          project.outputs(),
          project.rowByRow(),
          true);
    }
    return operator;
  }

  private static ScanCondition beneath(ProjectOperator project, ScanCondition condition) {
    return context -> {
      Map<Integer, ValueSet> moved = new HashMap<>();
      condition
          .wanted(context)
          .forEach(
              (column, values) -> {
                if (project.outputs().get(column) instanceof ProjectOperator.Picked picked) {
                  moved.merge(picked.column(), values, ValueSet::and);
                }
              });
      return moved;
    };
  }
}
