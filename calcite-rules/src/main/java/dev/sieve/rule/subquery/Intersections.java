package dev.sieve.rule.subquery;

import dev.sieve.SieveConfig;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Intersect;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalValues;

/**
 * Hides the predicates of a correlated INTERSECT's inputs. Calcite's metadata would compile them to
 * compare them, and cannot compile a correlation variable.
 */
record Intersections(SieveConfig config) {
  RelNode shield(RelNode tree) {
    RelNode rel = Nodes.mapInputs(tree, this::shield);
    return rel instanceof Intersect ? Nodes.mapInputs(rel, this::hide) : rel;
  }

  /** A semi join with one row changes nothing, and Calcite cannot see through it. */
  private RelNode hide(RelNode input) {
    RelNode one = LogicalValues.createOneRow(input.getCluster());
    return Variables.freeIn(input).isEmpty()
        ? input
        : SubQueryJoin.create(input, one, JoinRelType.SEMI, List.of(), config);
  }
}
