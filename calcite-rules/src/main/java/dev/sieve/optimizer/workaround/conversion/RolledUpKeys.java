package dev.sieve.optimizer.workaround.conversion;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.OuterRow;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;

/**
 * Refuses a sub-query that is correlated to a NOT NULL column which ROLLUP, CUBE or GROUPING SETS
 * can make NULL.
 *
 * <p>The fault: Calcite's converter types and simplifies the sub-query as if it never were.
 */
final class RolledUpKeys {
  private RolledUpKeys() {}

  static void refuse(RelNode plan) {
    if (Nodes.any(plan, RolledUpKeys::isSuspect)) {
      throw Bindings.refusal(
          "a sub-query may take an outer column for NOT NULL that its grouping sets make NULL");
    }
  }

  private static boolean isSuspect(RelNode rel) {
    OuterRow outer = new OuterRow(Nodes.rex(rel), rel.getVariablesSet());
    return rel instanceof SingleRel single
        && Nodes.expressions(rel).stream()
            .flatMap(expression -> outer.fieldsUsedBy(expression).asList().stream())
            .anyMatch(field -> gainsNulls(single.getInput(), field));
  }

  private static boolean gainsNulls(RelNode rel, int field) {
    if (rel instanceof Filter having) {
      return gainsNulls(having.getInput(), field);
    }
    return rel instanceof Aggregate aggregate
        && field < aggregate.getGroupCount()
        && Nodes.field(aggregate, field).getType().isNullable()
        && !Nodes.field(aggregate.getInput(), aggregate.getGroupSet().nth(field))
            .getType()
            .isNullable();
  }
}
