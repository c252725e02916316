package dev.sieve.optimizer.pushdown;

import dev.sieve.SieveConfig;
import dev.sieve.logical.JoinParts;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Sources;
import dev.sieve.logical.SubQueryJoin;
import dev.sieve.scalar.ColumnEquality;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Makes a semi join of an inner join with a grouping that only tests for a match. If the grouping
 * computes nothing, it goes too.
 *
 * <pre>
 * Project(a.x)                     Project(a.x)
 *   Join(a.k = b.k)      becomes     SemiJoin(a.k = b.k)
 *     a                                a
 *     Aggregate(k) b                   b
 * </pre>
 */
final class DistinctJoins {
  private DistinctJoins() {}

  /** The semi join that has the join's left fields, or null if the join needs its right rows. */
  static @Nullable JoinParts asSemiJoin(JoinParts join, ImmutableBitSet used, SieveConfig config) {
    if (join.type() != JoinRelType.INNER || !join.isOnLeft(used) || !join.isMovable()) {
      return null;
    }
    int width = Nodes.width(join.left());
    ImmutableBitSet.Builder keys = ImmutableBitSet.builder();
    for (RexNode condition : join.conditions()) {
      ColumnEquality equality = ColumnEquality.of(condition);
      if (equality != null
          && (equality.first().getIndex() < width) != (equality.second().getIndex() < width)) {
        keys.set(Math.max(equality.first().getIndex(), equality.second().getIndex()) - width);
      }
    }
    if (!isUnique(join.right(), keys.build()) || !Sources.isLocal(join.node())) {
      return null;
    }
    RelNode right =
        join.right() instanceof Aggregate distinct && distinct.getAggCallList().isEmpty()
            ? Nodes.project(
                distinct.getInput(),
                distinct.getGroupSet().asList().stream()
                    .map(key -> Nodes.field(distinct.getInput(), key))
                    .toList())
            : join.right();
    return JoinParts.of(
        SubQueryJoin.create(join.left(), right, JoinRelType.SEMI, join.conditions(), config));
  }

  private static boolean isUnique(RelNode rel, ImmutableBitSet columns) {
    if (rel instanceof Project project) {
      ImmutableBitSet.Builder beneath = ImmutableBitSet.builder();
      for (int column : columns) {
        if (project.getProjects().get(column) instanceof RexInputRef ref) {
          beneath.set(ref.getIndex());
        }
      }
      return isUnique(project.getInput(), beneath.build());
    }
    if (rel instanceof Filter filter) {
      return isUnique(filter.getInput(), columns);
    }
    return rel instanceof Aggregate aggregate
        && Aggregate.isSimple(aggregate)
        && aggregate.getGroupCount() > 0
        && columns.contains(ImmutableBitSet.range(aggregate.getGroupCount()));
  }
}
