package dev.sieve.optimizer.lists;

import dev.sieve.logical.list.ListOperator;
import dev.sieve.scalar.Fallibility;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/**
 * Filters in two parts: what an adapter is offered, and what runs after it.
 *
 * @param offered the filters without their local conjuncts; one that has none is unchanged
 * @param local the lists that are on sets, and the later conjuncts that those may be guarding
 */
record FilterOffer(List<RexNode> offered, List<RexNode> local) {
  static FilterOffer of(RexBuilder rex, List<RexNode> filters) {
    List<RexNode> offered = new ArrayList<>();
    List<RexNode> local = new ArrayList<>();
    for (RexNode filter : filters) {
      List<RexNode> kept = new ArrayList<>();
      int before = local.size();
      for (RexNode conjunct : FilterChain.conjuncts(filter)) {
        boolean guarded = !local.isEmpty() && !Fallibility.isHarmless(conjunct);
        (guarded || ListOperator.isIn(conjunct) ? local : kept).add(conjunct);
      }
      if (local.size() == before) {
        offered.add(filter);
      } else if (!kept.isEmpty()) {
        offered.add(RexUtil.composeConjunction(rex, kept));
      }
    }
    return new FilterOffer(offered, local);
  }
}
