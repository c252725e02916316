package dev.sieve.optimizer.unnest;

import dev.sieve.logical.JoinParts;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.OuterRow;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.Variables;
import dev.sieve.logical.context.Plans;
import dev.sieve.scalar.Fallibility;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Moves conditions and limits beneath the sub-queries that they do not depend on. A sub-query is
 * then computed only for the outer rows that are asked for.
 *
 * <pre>
 * Filter(k = 5)                       Project(k, (SELECT ...))
 *   Project(k, (SELECT ...))    to      Filter(k = 5)
 *     a                                   a
 * </pre>
 */
final class OuterRowFilters {
  private OuterRowFilters() {}

  /** Returns the tree with some conditions one node lower, or null if none can move. */
  static @Nullable RelNode sink(Filter filter, OuterRow outer) {
    RelNode input = filter.getInput();
    if (!Nodes.any(input, Unnester::isDependent)) {
      return null;
    }
    List<RexNode> moving = new ArrayList<>();
    List<RexNode> staying = new ArrayList<>();
    for (RexNode condition : RelOptUtil.conjunctions(filter.getCondition())) {
      boolean unguarded = !mayFail(condition) || (staying.isEmpty() && input instanceof Project);
      (unguarded
                  && Scalars.isDeterministic(condition)
                  && !outer.isUsedBy(condition)
                  && passes(condition, input)
              ? moving
              : staying)
          .add(condition);
    }
    return moving.isEmpty()
        ? null
        : Nodes.filter(beneath(input, moving), staying, outer.idsUsedBy(staying));
  }

  /** Whether the condition, or an operand of a sub-query in it, needs the guards that it has. */
  static boolean mayFail(RexNode condition) {
    return Fallibility.of(condition) == Fallibility.KNOWN
        || Scalars.subQueries(List.of(condition)).stream()
            .flatMap(subQuery -> subQuery.operands.stream())
            .anyMatch(OuterRowFilters::mayFail);
  }

  private static boolean passes(RexNode condition, RelNode rel) {
    ImmutableBitSet fields = Scalars.inputs(condition);
    if (rel instanceof Project project) {
      return !project.containsOver()
          && !Nodes.definesMeasure(project)
          && fields.asList().stream()
              .map(project.getProjects()::get)
              .allMatch(
                  column ->
                      Scalars.isDeterministic(column)
                          && !Scalars.hasSubQuery(column)
                          && Variables.freeIn(List.of(column)).isEmpty());
    } else if (rel instanceof Correlate lateral) {
      return fields.length() <= Nodes.width(lateral.getLeft());
    }
    JoinParts join = JoinParts.of(rel);
    return join != null
        && (join.isOnLeft(fields)
            ? join.type().canPushLeftFromAbove()
            : join.isOnRight(fields) && join.type().canPushRightFromAbove());
  }

  private static RelNode beneath(RelNode rel, List<RexNode> conditions) {
    if (rel instanceof Project project) {
      return Plans.mapInputs(
          rel,
          input ->
              Nodes.filter(
                  input, Scalars.substitute(Nodes.rex(rel), conditions, project.getProjects())));
    }
    int leftWidth = Nodes.width(rel.getInput(0));
    List<RexNode> onLeft = new ArrayList<>();
    List<RexNode> onRight = new ArrayList<>();
    conditions.forEach(c -> (Scalars.inputs(c).length() <= leftWidth ? onLeft : onRight).add(c));
    return rel.copy(
        rel.getTraitSet(),
        List.of(
            Nodes.filter(rel.getInput(0), onLeft),
            Nodes.filter(rel.getInput(1), RexUtil.shift(onRight, -leftWidth))));
  }

  /**
   * Returns the tree with its limit beneath the select list, or null if it cannot move. The order
   * is asked for again on top, since a join need not keep it.
   */
  static @Nullable RelNode sink(Sort sort) {
    if (sort.fetch == null
        || !(sort.getInput() instanceof Project project)
        || project.getVariablesSet().isEmpty()
        || project.containsOver()) {
      return null;
    }
    List<RelFieldCollation> keys = new ArrayList<>();
    for (RelFieldCollation key : sort.collation.getFieldCollations()) {
      if (!(project.getProjects().get(key.getFieldIndex()) instanceof RexInputRef field)) {
        return null;
      }
      keys.add(key.withFieldIndex(field.getIndex()));
    }
    RelNode limited =
        Plans.mapInputs(
            project,
            input -> LogicalSort.create(input, RelCollations.of(keys), sort.offset, sort.fetch));
    return keys.isEmpty() ? limited : LogicalSort.create(limited, sort.collation, null, null);
  }
}
