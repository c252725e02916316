package dev.sieve.logical.context;

import static java.util.Objects.requireNonNullElse;

import dev.sieve.scalar.CastEffect;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollationTraitDef;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Asks whether a node promises an order, and restates an order for a node's input. */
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

  /** The order of its input that gives a projection this one, or null if none is known to. */
  public static @Nullable RelCollation beneath(RelCollation order, List<RexNode> columns) {
    return map(
        order,
        key ->
            CastEffect.bareValue(columns.get(key)) instanceof RexInputRef ref
                ? ref.getIndex()
                : -1);
  }

  /**
   * The order by each key's source, or null if one has a negative source. A repeated key is idle.
   */
  public static @Nullable RelCollation map(RelCollation order, IntUnaryOperator sources) {
    List<RelFieldCollation> keys = new ArrayList<>();
    for (RelFieldCollation key : order.getFieldCollations()) {
      int source = sources.applyAsInt(key.getFieldIndex());
      if (source < 0) {
        return null;
      } else if (!RelCollations.ordinals(keys).contains(source)) {
        keys.add(key.withFieldIndex(source));
      }
    }
    return RelCollations.of(keys);
  }

  private static boolean anyOrder(@Nullable List<RelCollation> collations) {
    return collations != null
        && collations.stream().anyMatch(collation -> !collation.getFieldCollations().isEmpty());
  }
}
