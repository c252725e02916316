package dev.sieve.optimizer.pushdown;

import dev.sieve.scalar.Fallibility;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rex.RexNode;

/** Conditions, divided into those that pass a node and those that stay above it. */
record Split(List<RexNode> passing, List<RexNode> staying) {
  /** A condition that can fail also stays if one before it does, since that may be its guard. */
  static Split of(List<RexNode> conditions, Predicate<RexNode> canPass) {
    Split split = new Split(new ArrayList<>(), new ArrayList<>());
    for (RexNode condition : conditions) {
      boolean passes =
          canPass.test(condition)
              && (split.staying.isEmpty() || Fallibility.of(condition) == Fallibility.NONE);
      (passes ? split.passing : split.staying).add(condition);
    }
    return split;
  }
}
