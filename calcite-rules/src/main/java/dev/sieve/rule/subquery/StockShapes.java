package dev.sieve.rule.subquery;

import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rex.RexSubQuery;

/** Tells the sub-queries that Calcite 1.42 expands and decorrelates rightly. */
final class StockShapes {
  private StockShapes() {}

  static boolean areRight(RelNode tree) {
    return Variables.freeIn(tree).isEmpty() && !Nodes.any(tree, rel -> !isRight(rel));
  }

  private static boolean isRight(RelNode rel) {
    List<RexSubQuery> subQueries = Scalars.subQueries(Nodes.expressions(rel));
    OuterRow outer = new OuterRow(Nodes.rex(rel), rel.getVariablesSet());
    return !(rel instanceof Correlate)
        && subQueries.stream().allMatch(subQuery -> isRight(subQuery, rel, outer));
  }

  private static boolean isRight(RexSubQuery subQuery, RelNode node, OuterRow outer) {
    if (subQuery.operands.size() > 1 && subQuery.getType().isNullable()) {
      return false;
    }
    return Variables.freeIn(subQuery.rel).isEmpty() || !(node instanceof Join);
  }
}
