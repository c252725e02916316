package dev.sieve.logical.context;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollationTraitDef;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** Asks whether a node promises an order. */
public final class Orders {
  private Orders() {}

  /** Whether the node's traits or its metadata name a collation. */
  public static boolean isOrdered(RelNode rel) {
    return isOrdered(rel.getTraitSet())
        || anyOrder(rel.getCluster().getMetadataQuery().collations(rel));
  }

  public static boolean isOrdered(RelTraitSet traits) {
    return traits.isEnabled(RelCollationTraitDef.INSTANCE)
        && anyOrder(traits.getTraits(RelCollationTraitDef.INSTANCE));
  }

  private static boolean anyOrder(@Nullable List<RelCollation> collations) {
    return collations != null
        && collations.stream().anyMatch(collation -> !collation.getFieldCollations().isEmpty());
  }
}
