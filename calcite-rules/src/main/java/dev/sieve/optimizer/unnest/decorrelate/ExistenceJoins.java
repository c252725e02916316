package dev.sieve.optimizer.unnest.decorrelate;

import dev.sieve.SieveConfig;
import dev.sieve.logical.JoinParts;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.Sources;
import dev.sieve.logical.SubQueryJoin;
import dev.sieve.logical.context.Plans;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.mapping.Mappings;
import org.jspecify.annotations.Nullable;

/**
 * Turns the inner joins of a tree into semi joins, where only the set of its rows matters and one
 * input gives no column that is needed. Two inputs with few distinct keys then make no pairs.
 *
 * <pre>
 * Project(b.k)                     Project(b.k)
 *   Join(b.k = c.k)      becomes     SemiJoin(b.k = c.k)
 *     b                                b
 *     c                                c
 * </pre>
 */
record ExistenceJoins(RexBuilder rex, SieveConfig config) {
  /** Returns a query without columns, in which the conditions meet the same set of values. */
  CorrelatedSelect reduce(RelNode rel, List<RexNode> conditions) {
    ImmutableBitSet needed =
        atLeastOne(RelOptUtil.InputFinder.bits(conditions, null), 0, Nodes.width(rel));
    RelNode reduced = Sources.isLocal(rel) ? select(rel, needed) : null;
    return reduced == null
        ? new CorrelatedSelect(rel, conditions, List.of())
        : new CorrelatedSelect(reduced, renumber(conditions, needed, rel), List.of());
  }

  /** Returns the needed fields with fewer duplicates, or null if there is no join to turn. */
  private @Nullable RelNode select(RelNode rel, ImmutableBitSet needed) {
    JoinParts join = JoinParts.of(rel);
    if (join != null) {
      return join.type() == JoinRelType.INNER && isPure(join.conditions())
          ? select(join, needed)
          : null;
    } else if (!(rel instanceof Project || rel instanceof Filter)
        || !isPure(Nodes.expressions(rel))) {
      return null;
    }
    List<RexNode> columns =
        pick(rel instanceof Project project ? project.getProjects() : Nodes.fields(rel), needed);
    List<RexNode> conditions = rel instanceof Filter ? Nodes.expressions(rel) : List.of();
    ImmutableBitSet read =
        atLeastOne(
            RelOptUtil.InputFinder.bits(Scalars.concat(columns, conditions), null),
            0,
            Nodes.width(rel.getInput(0)));
    RelNode input = select(rel.getInput(0), read);
    return input == null
        ? null
        : Nodes.project(
            Nodes.filter(input, renumber(conditions, read, rel.getInput(0))),
            renumber(columns, read, rel.getInput(0)));
  }

  private @Nullable RelNode select(JoinParts join, ImmutableBitSet needed) {
    boolean fromLeft = join.isOnLeft(needed);
    // A semi join would fix a product that another order of the joins avoids.
    if (!(fromLeft || join.isOnRight(needed))
        || hasProduct(join.left())
        || hasProduct(join.right())) {
      return null;
    }
    int leftWidth = Nodes.width(join.left());
    ImmutableBitSet read = needed.union(RelOptUtil.InputFinder.bits(join.conditions(), null));
    read = atLeastOne(atLeastOne(read, 0, leftWidth), leftWidth, Nodes.width(join.node()));
    RelNode left = narrow(join.left(), read.get(0, leftWidth));
    RelNode right =
        narrow(join.right(), read.get(leftWidth, Nodes.width(join.node())).shift(-leftWidth));
    // Conditions on several inputs of another join may close a cycle, whose order must stay free.
    if (join.conditions().size() > 1
        && Plans.anyNode(fromLeft ? left : right, ExistenceJoins::isInner)) {
      return null;
    }
    List<RexNode> pair =
        fromLeft
            ? JoinParts.pairFields(left, right)
            : Scalars.concat(
                RexUtil.shift(Nodes.fields(left), Nodes.width(right)), Nodes.fields(right));
    List<RexNode> conditions =
        Scalars.substitute(rex, renumber(join.conditions(), read, join.node()), pair);
    RelNode semi =
        SubQueryJoin.create(
            fromLeft ? left : right, fromLeft ? right : left, JoinRelType.SEMI, conditions, config);
    return Nodes.project(
        semi,
        Scalars.substitute(
            rex, renumber(pick(Nodes.fields(join.node()), needed), read, join.node()), pair));
  }

  private RelNode narrow(RelNode rel, ImmutableBitSet needed) {
    RelNode reduced = select(rel, needed);
    return reduced != null ? reduced : Nodes.project(rel, pick(Nodes.fields(rel), needed));
  }

  /** Adds the first field of a range that has none, since Calcite has no rows without fields. */
  private static ImmutableBitSet atLeastOne(ImmutableBitSet fields, int from, int to) {
    return fields.get(from, to).isEmpty() ? fields.set(from) : fields;
  }

  private static boolean hasProduct(RelNode rel) {
    return Plans.anyNode(
        rel, node -> node instanceof Join join && join.getCondition().isAlwaysTrue());
  }

  private static boolean isInner(RelNode rel) {
    JoinParts join = JoinParts.of(rel);
    return join != null && join.type() == JoinRelType.INNER;
  }

  private static boolean isPure(List<RexNode> expressions) {
    return expressions.stream().allMatch(Scalars::isDeterministic);
  }

  private static List<RexNode> pick(List<RexNode> columns, ImmutableBitSet fields) {
    return fields.asList().stream().map(columns::get).toList();
  }

  /** Restates expressions over a node as ones over some of its fields. */
  private static List<RexNode> renumber(
      List<RexNode> expressions, ImmutableBitSet fields, RelNode rel) {
    return RexUtil.apply(Mappings.target(fields.asList(), Nodes.width(rel)), expressions);
  }
}
