package dev.sieve.rel.codegen;

import dev.sieve.runtime.flow.Condition;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Turns simple predicates into conditions that work on whole columns. */
final class ColumnConditions {
  private ColumnConditions() {}

  /** Returns null if the predicate needs generated code. */
  static @Nullable Condition of(RexNode predicate, RelNode input, Codegen codegen) {
    return null;
  }
}
