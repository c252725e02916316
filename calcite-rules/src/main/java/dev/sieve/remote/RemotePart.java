package dev.sieve.remote;

import static java.util.Objects.requireNonNull;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.stats.Estimator;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.adapter.jdbc.JdbcTableScan;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.metadata.RelMetadataQuery;

/**
 * A part of a logical plan that one database will run. It is a leaf, so that no rule unnests its
 * sub-queries. Like the scan of a JDBC table it has the database's convention, by which join
 * ordering keeps it with the other tables there.
 */
final class RemotePart extends AbstractRelNode {
  private final RelNode tree;

  RemotePart(RelNode tree) {
    super(tree.getCluster(), tree.getTraitSet().replace(convention(tree)));
    this.tree = tree;
    this.rowType = tree.getRowType();
  }

  RelNode tree() {
    return tree;
  }

  @Override
  public double estimateRowCount(RelMetadataQuery mq) {
    return new Estimator().rows(tree);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("tree", tree.explain());
  }

  private static Convention convention(RelNode tree) {
    List<Convention> found = new ArrayList<>();
    Nodes.any(
        tree,
        node -> node instanceof JdbcTableScan && found.add(requireNonNull(node.getConvention())));
    return found.get(0);
  }
}
