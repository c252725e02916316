package dev.sieve.workaround.planner;

import dev.sieve.plan.PlanningContext;
import java.util.Objects;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptPredicateList;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Intersect;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.metadata.RelMetadataQueryBase;

/**
 * Calcite's metadata, which here knows no predicates of an INTERSECT.
 *
 * <p>The fault: Calcite compiles the predicates of the inputs to see which implies which. It does
 * so over the row type of the INTERSECT, and fails where a column's type differs from its input's.
 */
public final class IntersectMetadata extends RelMetadataQuery {
  private IntersectMetadata() {}

  /** Has a statement planned with this metadata, unless its host has brought its own. */
  public static void useIn(RelOptCluster cluster) {
    PlanningContext.of(cluster)
        .adaptMetadata(query -> isStock(query) ? new IntersectMetadata() : query);
    cluster.invalidateMetadataQuery();
  }

  @SuppressWarnings("deprecation") // Nothing else tells where a query gets its handlers.
  private static boolean isStock(RelMetadataQuery query) {
    return query.getClass() == RelMetadataQuery.class
        && Objects.equals(query.metadataProvider, RelMetadataQueryBase.THREAD_PROVIDERS.get());
  }

  @Override
  public RelOptPredicateList getPulledUpPredicates(RelNode rel) {
    return rel instanceof Intersect ? RelOptPredicateList.EMPTY : super.getPulledUpPredicates(rel);
  }
}
