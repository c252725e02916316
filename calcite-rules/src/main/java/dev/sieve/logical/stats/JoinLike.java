package dev.sieve.logical.stats;

import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;

/** A node of two inputs that is estimated as a join, though it is not one of Calcite's. */
public interface JoinLike {
  JoinRelType type();

  /** Refers to the fields of the left input, and then to those of the right. */
  RexNode condition();
}
