package dev.sieve.optimizer.unnest;

import static java.util.Objects.requireNonNull;

import dev.sieve.logical.JoinParts;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.OuterRow;
import dev.sieve.logical.Scalars;
import dev.sieve.remote.Adapters;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Moves sub-queries of a WHERE clause further down, before they are expanded.
 *
 * <pre>
 * Filter(a.x IN (q))                  Join
 *   Join                    becomes     Filter(a.x IN (q))
 *     a                                   a
 *     b                                 b
 * </pre>
 */
record EarlyPredicates(Filter filter, OuterRow outer) {
  /** Returns an equivalent tree with some sub-query lower in it, or null if none should move. */
  @Nullable RelNode move() {
    List<RexNode> conditions = RelOptUtil.conjunctions(filter.getCondition());
    JoinParts join = JoinParts.of(filter.getInput());
    boolean plainJoin =
        join != null
            && join.type() == JoinRelType.INNER
            && join.conditions().stream().noneMatch(Scalars::hasSubQuery);
    RelNode moved = join != null && plainJoin ? intoJoin(join, conditions) : null;
    return moved != null ? moved : intoAdapter(conditions);
  }

  private @Nullable RelNode intoJoin(JoinParts join, List<RexNode> conditions) {
    for (RexNode condition : conditions) {
      if (restrictsOneInput(join, condition)) {
        RelNode restricted = join.filter(List.of(condition), Nodes::filter);
        return filter(restricted, conditions.stream().filter(c -> !c.equals(condition)).toList());
      }
    }
    List<RexNode> all = Scalars.concat(join.conditions(), conditions);
    OnClause on = new OnClause(new JoinParts(join.node(), join.type(), all), outer);
    return on.isTiedBySubQueryAlone() ? on.withoutSubQueries() : null;
  }

  private @Nullable RelNode intoAdapter(List<RexNode> conditions) {
    Map<Boolean, List<RexNode>> parts =
        conditions.stream()
            .collect(
                Collectors.partitioningBy(
                    c -> Adapters.isPushable(filter(filter.getInput(), List.of(c)))));
    List<RexNode> pushable = requireNonNull(parts.get(true));
    RelNode inAdapter = filter(filter.getInput(), pushable);
    RelNode expanded =
        pushable.stream().anyMatch(Scalars::hasSubQuery)
            ? Adapters.expandIfPushable(inAdapter)
            : null;
    return expanded == null ? null : filter(expanded, requireNonNull(parts.get(false)));
  }

  /** An uncorrelated IN is a cheap probe, so it shrinks a join's input rather than its result. */
  private boolean restrictsOneInput(JoinParts join, RexNode condition) {
    SubQueryPredicate predicate = SubQueryPredicate.of(condition);
    ImmutableBitSet fields = Scalars.inputs(condition);
    return predicate != null
        && !outer.isUsedBy(condition)
        && predicate.subQuery().operands.stream().allMatch(RexInputRef.class::isInstance)
        && (join.isOnLeft(fields) || join.isOnRight(fields));
  }

  private RelNode filter(RelNode input, List<RexNode> conditions) {
    return Nodes.filter(input, conditions, outer.idsUsedBy(conditions));
  }
}
