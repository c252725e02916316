package dev.sieve.optimizer.workaround.planner;

import com.google.common.collect.ImmutableList;
import dev.sieve.logical.context.PlanningContext;
import java.util.Objects;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptPredicateList;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Intersect;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.metadata.CyclicMetadataException;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.metadata.RelMetadataQueryBase;
import org.jspecify.annotations.Nullable;

/**
 * Calcite's metadata, less the answers that fail a statement.
 *
 * <p>The faults: it compiles the predicates of an INTERSECT's inputs to see which implies which,
 * and fails where a column's type differs from its input's. It fails to find the predicates of a
 * node that the planner has made its own input. And the row count of many large joins can grow
 * until a cost is infinite, which the planner takes to mean that there is no plan.
 */
public final class MendedMetadata extends RelMetadataQuery {
  /** More than any real input has, and little enough that a product of two counts is finite. */
  private static final double MAX_ROWS = 1e100;

  private MendedMetadata() {}

  /** Has a statement planned with this metadata, unless its host has brought its own. */
  public static void useIn(RelOptCluster cluster) {
    PlanningContext.of(cluster)
        .adaptMetadata(query -> isStock(query) ? new MendedMetadata() : query);
    cluster.invalidateMetadataQuery();
  }

  @SuppressWarnings("deprecation") // Nothing else tells where a query gets its handlers.
  private static boolean isStock(RelMetadataQuery query) {
    return query.getClass() == RelMetadataQuery.class
        && Objects.equals(query.metadataProvider, RelMetadataQueryBase.THREAD_PROVIDERS.get());
  }

  @Override
  public RelOptPredicateList getPulledUpPredicates(RelNode rel) {
    try {
      return rel instanceof Intersect
          ? RelOptPredicateList.EMPTY
          : super.getPulledUpPredicates(rel);
    } catch (CyclicMetadataException e) {
      return RelOptPredicateList.EMPTY;
    }
  }

  /** See {@code NullQuotients}: only a projection of sorted rows is asked for its order. */
  @Override
  public @Nullable ImmutableList<RelCollation> collations(RelNode rel) {
    return rel instanceof LogicalValues ? ImmutableList.of() : super.collations(rel);
  }

  @Override
  public Double getRowCount(RelNode rel) {
    Double rows = super.getRowCount(rel);
    return rows != null && rows > MAX_ROWS ? Double.valueOf(MAX_ROWS) : rows;
  }
}
