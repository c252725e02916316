package dev.sieve.physical.joins;

import dev.sieve.runtime.join.probe.NullMode;
import dev.sieve.runtime.vector.KeyType;
import java.util.List;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rex.RexNode;

/** A join's condition, split into hash keys and a residual. */
public record JoinCondition(List<Key> keys, List<RexNode> residual) {
  /** An equality between an expression over the left input and one over the right input alone. */
  public record Key(RexNode left, RexNode right, KeyType type, NullMode nulls) {}

  public static JoinCondition of(Join join) {
    return new JoinKeyFinder(join).split();
  }

  /** The kind of table that the keys call for. A primitive one becomes direct if they are dense. */
  String strategy(SearchFinder search) {
    if (keys.isEmpty()) {
      return search.isEmpty() ? "NESTED_LOOP" : search.hasSeveralBranches() ? "BRANCHES" : "RANGE";
    }
    KeyType type = keys.get(0).type();
    return keys.size() == 1 && (type == KeyType.Basic.INTEGER || type == KeyType.Basic.FLOAT)
        ? "PRIMITIVE"
        : "GENERAL";
  }
}
