package dev.sieve.optimizer.unnest;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.context.Plans;
import java.util.List;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.stream.Delta;
import org.apache.calcite.rel.stream.LogicalDelta;
import org.apache.calcite.schema.StreamableTable;

/**
 * Moves the {@code Delta} of SELECT STREAM beneath the nodes that have sub-queries. Calcite's rules
 * would not move it through the joins that these become, and the sub-queries read tables, not
 * streams.
 *
 * <pre>
 * Delta                               Filter(k IN (...))
 *   Filter(k IN (...))      becomes     Delta
 *     orders                              orders
 * </pre>
 */
final class StreamDeltas {
  private StreamDeltas() {}

  static RelNode sink(RelNode rel) {
    return rel instanceof Delta delta
        ? delta(delta.getInput())
        : Plans.mapInputs(rel, StreamDeltas::sink);
  }

  private static RelNode delta(RelNode rel) {
    if (!Nodes.any(rel, Unnester::isDependent)) {
      return LogicalDelta.create(rel);
    }
    if (!(rel instanceof BiRel pair)) {
      return Plans.mapInputs(rel, StreamDeltas::delta);
    }
    RelNode byLeft = rel.copy(rel.getTraitSet(), List.of(delta(pair.getLeft()), pair.getRight()));
    if (rel instanceof Correlate || !hasStream(pair.getRight())) {
      return byLeft;
    }
    RelNode byRight = rel.copy(rel.getTraitSet(), List.of(pair.getLeft(), delta(pair.getRight())));
    return hasStream(pair.getLeft())
        ? LogicalUnion.create(List.of(byRight, byLeft), true)
        : byRight;
  }

  private static boolean hasStream(RelNode rel) {
    return Plans.anyNode(
        rel,
        node ->
            node instanceof TableScan scan
                && scan.getTable().unwrap(StreamableTable.class) != null);
  }
}
