package dev.sieve.optimizer.unnest.decorrelate;

import dev.sieve.logical.OuterComparison;
import dev.sieve.logical.OuterRow;
import dev.sieve.logical.Scalars;
import dev.sieve.scalar.Fallibility;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/**
 * The conditions on the outer row under which a sub-query's value matters. A join computes its keys
 * for every row, so without them {@code x <> 0 AND y = 10 / x} would divide by zero.
 */
public record BranchConditions(RexBuilder rex, List<RexNode> conditions) {
  public static BranchConditions none(RexBuilder rex) {
    return new BranchConditions(rex, List.of());
  }

  /** Adds a condition, unless it might come out differently the second time. */
  public BranchConditions and(RexNode condition) {
    return Scalars.isDeterministic(condition)
        ? new BranchConditions(rex, Scalars.concat(conditions, List.of(condition)))
        : this;
  }

  /** Returns the value where the guards hold, and NULL elsewhere if computing it could fail. */
  public RexNode protect(RexNode value) {
    return value instanceof RexCall call
            && !(call.isA(SqlKind.CAST) && Fallibility.isHarmless(call))
        ? Scalars.onlyIf(rex, Scalars.and(rex, conditions), value)
        : value;
  }

  /** Protects the outer side of each comparison, with these guards and the conditions before it. */
  CorrelatedSelect protect(CorrelatedSelect lifted, OuterRow outer, RelNode left) {
    BranchConditions guards =
        new BranchConditions(rex, Scalars.substitute(rex, conditions, outer.accesses(left)));
    List<RexNode> result = new ArrayList<>();
    for (RexNode condition : lifted.conditions()) {
      OuterComparison comparison = OuterComparison.of(condition, outer);
      if (Scalars.inputs(condition).isEmpty()) {
        guards = guards.and(condition);
      } else if (comparison != null && comparison.outer() instanceof RexCall) {
        condition =
            rex.makeCall(
                comparison.operator(), comparison.inner(), guards.protect(comparison.outer()));
      }
      result.add(condition);
    }
    return new CorrelatedSelect(lifted.rel(), result, lifted.columns());
  }
}
