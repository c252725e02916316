package dev.sieve.optimizer.workaround.conversion;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.context.Plans;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLambda;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;

/**
 * Gives the references of a projection or a filter the types of the columns that they read.
 *
 * <p>The fault: either may refer to a NOT NULL column as nullable, as conversion leaves it above a
 * sum of a rolled-up key. Calcite accepts that, and then fails as it makes a Calc of it.
 *
 * <pre>
 * Project($1:INTEGER)                     becomes   Project(CAST($1:INTEGER NOT NULL):INTEGER)
 *   Aggregate(ROLLUP(k), SUM(k) NOT NULL)             Aggregate(ROLLUP(k), SUM(k) NOT NULL)
 * </pre>
 */
public final class NullableReferences {
  private NullableReferences() {}

  public static RelNode mend(RelNode plan) {
    RelNode rel =
        Plans.mapInputs(
            Nodes.mapSubQueries(plan, NullableReferences::mend), NullableReferences::mend);
    if (!(rel instanceof Project || rel instanceof Filter)) {
      return rel;
    }
    return Nodes.accept(
        rel,
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef ref) {
            RexNode column = Nodes.field(rel.getInput(0), ref.getIndex());
            return ref.getType().isNullable() && !column.getType().isNullable()
                ? Scalars.fit(Nodes.rex(rel), column, ref.getType())
                : ref;
          }

          @Override
          public RexNode visitLambda(RexLambda lambda) {
            return lambda;
          }
        });
  }
}
