package dev.sieve.optimizer.unnest.decorrelate;

import dev.sieve.logical.JoinParts;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.OuterComparison;
import dev.sieve.logical.OuterRow;
import dev.sieve.logical.Scalars;
import dev.sieve.scalar.Fallibility;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Pulls the uses of the outer row up out of a tree, where they can become a join's condition. This
 * is the cheapest route, since it reads each input once. Any condition passes filters, projections
 * and inner joins. Only equalities pass aggregates, limits and windows, which then work per key.
 *
 * <pre>
 * Filter(EXISTS)                      SemiJoin(b.k = a.k)
 *   a                                   a
 *   Aggregate(v)            becomes     Aggregate(v, k)
 *     Filter(b.k = a.k)                   b
 *       b
 * </pre>
 */
record PullUp(OuterRow outer) {
  /** Returns the tree with a {@code rel} that does not use the outer row, or null. */
  @Nullable CorrelatedSelect lift(RelNode rel) {
    if (!outer.isUsedBy(rel)) {
      return CorrelatedSelect.of(rel);
    } else if (rel instanceof Filter filter) {
      CorrelatedSelect input = lift(filter.getInput());
      return input == null ? null : filter(input, RelOptUtil.conjunctions(filter.getCondition()));
    } else if (rel instanceof Project project) {
      return project(project);
    } else if (rel instanceof Aggregate aggregate) {
      return aggregate.hasEmptyGroup() ? null : nonEmptyGroups(aggregate);
    } else if (rel instanceof Sort sort) {
      return Nodes.isLimit(sort)
          ? perKey(sort.getInput(), input -> input.limit(sort))
          : lift(sort.getInput());
    }
    JoinParts join = JoinParts.of(rel);
    return join == null ? null : join(join);
  }

  /** Lifts an aggregate, less the row that it would return for an empty input. */
  @Nullable CorrelatedSelect nonEmptyGroups(Aggregate aggregate) {
    return perKey(aggregate.getInput(), input -> input.aggregate(aggregate));
  }

  private CorrelatedSelect filter(CorrelatedSelect input, List<RexNode> conditions) {
    List<RexNode> lifted = new ArrayList<>(input.conditions());
    List<RexNode> staying = new ArrayList<>();
    for (RexNode condition : input.restate(conditions)) {
      (outer.isUsedBy(condition) ? lifted : staying).add(condition);
    }
    return new CorrelatedSelect(Nodes.filter(input.rel(), staying), lifted, input.columns());
  }

  private @Nullable CorrelatedSelect project(Project project) {
    List<RexNode> expressions = project.getProjects();
    if (project.containsOver()) {
      return outer.isUsedBy(expressions)
          ? null
          : perKey(project.getInput(), input -> input.project(expressions));
    }
    CorrelatedSelect input = lift(project.getInput());
    if (input == null) {
      return null;
    }
    List<RexNode> computed = Nodes.fields(input.rel());
    List<RexNode> columns = new ArrayList<>();
    for (RexNode column : input.restate(expressions)) {
      if (Fallibility.of(column) == Fallibility.KNOWN
          && !Scalars.inputs(column).isEmpty()
          && !input.conditions().isEmpty()) {
        // It would be computed for rows that no outer row selects.
        return null;
      } else if (!(column instanceof RexInputRef) && !outer.isUsedBy(column)) {
        columns.add(new RexInputRef(computed.size(), column.getType()));
        computed.add(column);
      } else if (Scalars.isDeterministic(column)) {
        columns.add(column);
      } else {
        return null;
      }
    }
    return new CorrelatedSelect(Nodes.project(input.rel(), computed), input.conditions(), columns);
  }

  /** Applies an operator to each group of input rows that an outer row can select. */
  private @Nullable CorrelatedSelect perKey(RelNode rel, UnaryOperator<Partitioned> operator) {
    CorrelatedSelect input = lift(rel);
    if (input == null || outer.isUsedBy(input.columns())) {
      return null;
    }
    List<RexNode> conditions = new ArrayList<>();
    List<OuterComparison> keys = new ArrayList<>();
    for (RexNode condition : input.conditions()) {
      OuterComparison key = OuterComparison.of(condition, outer);
      if (Scalars.inputs(condition).isEmpty() && Scalars.isDeterministic(condition)) {
        conditions.add(condition);
      } else if (key != null && key.selectsOneGroup()) {
        keys.add(key);
      } else {
        return null;
      }
    }
    List<RexNode> keyed = new ArrayList<>(input.columns());
    keys.forEach(key -> keyed.add(key.inner()));
    Partitioned result =
        operator.apply(new Partitioned(Nodes.project(input.rel(), keyed), keys.size()));
    for (int i = 0; i < keys.size(); i++) {
      conditions.add(keys.get(i).with(outer.rex(), result.keys().get(i)));
    }
    return new CorrelatedSelect(result.rel(), conditions, result.columns());
  }

  private @Nullable CorrelatedSelect join(JoinParts join) {
    JoinRelType type = join.type();
    if (type == JoinRelType.SEMI && outer.isUsedBy(join.right()) && !outer.isUsedBy(join.left())) {
      RelNode inner = outer.isUsedBy(join.conditions()) ? null : SemiJoins.asInner(join);
      return inner == null ? null : lift(inner);
    }
    if ((outer.isUsedBy(join.left()) && !type.canPushLeftFromAbove())
        || (outer.isUsedBy(join.right()) && !type.canPushRightFromAbove())) {
      return null;
    }
    CorrelatedSelect left = lift(join.left());
    CorrelatedSelect right = lift(join.right());
    if (left == null || right == null) {
      return null;
    }
    int shift = Nodes.width(left.rel());
    List<RexNode> columns = Scalars.concat(left.columns(), RexUtil.shift(right.columns(), shift));
    List<RexNode> conditions =
        Scalars.concat(left.conditions(), RexUtil.shift(right.conditions(), shift));
    List<RexNode> staying = new ArrayList<>();
    for (RexNode condition : Scalars.substitute(outer.rex(), join.conditions(), columns)) {
      if (outer.isUsedBy(condition) && type != JoinRelType.INNER) {
        return null;
      }
      (outer.isUsedBy(condition) ? conditions : staying).add(condition);
    }
    if (OuterComparison.hasKey(left.conditions(), outer)
        && OuterComparison.hasKey(right.conditions(), outer)
        && !tie(conditions, staying, shift)) {
      // Joined by themselves, the inputs would pair rows that no one outer row selects.
      return null;
    }
    RelNode joined = join.with(left.rel(), right.rel(), staying);
    return new CorrelatedSelect(joined, conditions, results(join, joined, left, right));
  }

  /**
   * Turns {@code l.k = outer.k AND r.k = outer.k} into {@code l.k = outer.k}, and a condition
   * {@code l.k = r.k} that stays in the join. Returns whether that leaves the right input no key of
   * its own.
   */
  private boolean tie(List<RexNode> conditions, List<RexNode> staying, int leftWidth) {
    Map<RexNode, OuterComparison> leftKeys = new HashMap<>();
    for (RexNode condition : List.copyOf(conditions)) {
      OuterComparison key = OuterComparison.of(condition, outer);
      ImmutableBitSet fields = Scalars.inputs(condition);
      if (key == null || !key.isEquality() || fields.isEmpty()) {
        continue;
      }
      if (fields.length() <= leftWidth) {
        leftKeys.put(key.outer(), key);
      } else if (fields.nextSetBit(0) >= leftWidth) {
        OuterComparison twin = leftKeys.get(key.outer());
        if (twin == null || !twin.selectsOneGroup() || !key.selectsOneGroup()) {
          return false;
        }
        conditions.remove(condition);
        staying.add(Scalars.compare(outer.rex(), key.operator(), twin.inner(), key.inner()));
      }
    }
    return true;
  }

  /** Returns the join's columns. A side that an outer join pads with NULLs has no lifted ones. */
  private List<RexNode> results(
      JoinParts join, RelNode joined, CorrelatedSelect left, CorrelatedSelect right) {
    List<RexNode> fields = Nodes.fields(joined);
    int shift = Nodes.width(left.rel());
    List<RexNode> columns =
        new ArrayList<>(
            join.type().generatesNullsOnLeft() ? fields.subList(0, shift) : left.columns());
    if (join.type().canPushRightFromAbove()) {
      columns.addAll(RexUtil.shift(right.columns(), shift));
    } else {
      columns.addAll(fields.subList(shift, fields.size()));
    }
    return columns;
  }
}
