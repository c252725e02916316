package dev.sieve.logical.context;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollationTraitDef;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;
import org.jspecify.annotations.Nullable;

/** Asks whether a node promises an order. */
public final class Orders {
  private Orders() {}

  /** Whether the node's traits or its metadata name a collation. */
  public static boolean isOrdered(RelNode rel) {
    return isOrdered(rel.getTraitSet())
        || anyOrder(rel.getCluster().getMetadataQuery().collations(rel));
  }

  /** Whether the node's traits name this order, or a finer one. */
  public static boolean promises(RelNode rel, RelCollation order) {
    return of(rel.getTraitSet()).stream().anyMatch(own -> own.satisfies(order));
  }

  public static boolean isSortedTable(RelNode rel) {
    return rel instanceof TableScan && isOrdered(rel);
  }

  public static boolean isOrdered(RelTraitSet traits) {
    return anyOrder(of(traits));
  }

  /** The collations among some traits. A host's planner may have no such trait. */
  public static List<RelCollation> of(RelTraitSet traits) {
    return traits.isEnabled(RelCollationTraitDef.INSTANCE)
        ? requireNonNullElse(traits.getTraits(RelCollationTraitDef.INSTANCE), List.of())
        : List.of();
  }

  private static boolean anyOrder(@Nullable List<RelCollation> collations) {
    return collations != null
        && collations.stream().anyMatch(collation -> !collation.getFieldCollations().isEmpty());
  }
}
