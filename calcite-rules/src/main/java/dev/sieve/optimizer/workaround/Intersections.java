package dev.sieve.optimizer.workaround;

import com.google.common.collect.Iterables;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Variables;
import dev.sieve.logical.context.Plans;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Intersect;
import org.apache.calcite.rel.logical.LogicalMinus;

/**
 * Restates a correlated {@code a INTERSECT b} as {@code a EXCEPT (a EXCEPT b)}. Calcite's metadata
 * compiles the predicates of an INTERSECT's inputs, and cannot compile a correlation variable. A
 * host with metadata of its own does not get {@code MendedMetadata}, which would prevent that.
 */
public final class Intersections {
  private Intersections() {}

  public static RelNode restate(RelNode tree) {
    RelNode rel = Plans.mapInputs(tree, Intersections::restate);
    if (!(rel instanceof Intersect intersect) || Variables.freeIn(rel).isEmpty()) {
      return rel;
    }
    RelNode common = rel.getInput(0);
    for (RelNode other : Iterables.skip(rel.getInputs(), 1)) {
      RelNode missing = LogicalMinus.create(List.of(common, other), intersect.all);
      common = LogicalMinus.create(List.of(common, missing), intersect.all);
    }
    return Nodes.project(common, Nodes.fields(common), rel.getRowType());
  }
}
