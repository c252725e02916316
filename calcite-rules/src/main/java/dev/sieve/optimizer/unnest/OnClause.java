package dev.sieve.optimizer.unnest;

import static java.util.Objects.requireNonNull;

import dev.sieve.logical.JoinParts;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.OuterRow;
import dev.sieve.logical.Scalars;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalCorrelate;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Moves the sub-queries of a join's condition to nodes that can expand them: onto the one input
 * that they depend on, into a filter above an inner join, or else into a LATERAL.
 *
 * <pre>
 * LeftJoin(EXISTS(q(a, b)))                LeftCorrelate
 *   a                             becomes    a
 *   b                                        Filter(EXISTS(q(a, b)))
 *                                              b
 * </pre>
 */
record OnClause(JoinParts join, OuterRow outer) {
  /** Returns an equivalent tree that is one step nearer to having no sub-query in an ON. */
  RelNode withoutSubQueries() {
    for (RexNode condition : join.conditions()) {
      if (Scalars.isDeterministic(condition)) {
        RelNode filtered = filterInput(condition);
        if (filtered != null) {
          return filtered;
        }
      }
    }
    if (join.type() == JoinRelType.INNER) {
      return isTiedBySubQueryAlone() ? lateral() : filterAbove();
    }
    for (RexSubQuery subQuery : Scalars.subQueries(join.conditions())) {
      ImmutableBitSet fields = fields(subQuery);
      if (join.isOnLeft(fields) || join.isOnRight(fields)) {
        return computeOnInput(subQuery, join.isOnLeft(fields));
      }
    }
    return lateral();
  }

  /** Whether an IN or an EXISTS is all that keeps the join from being a cross product. */
  boolean isTiedBySubQueryAlone() {
    List<RexNode> ties =
        join.conditions().stream()
            .filter(c -> !join.isOnLeft(fields(c)) && !join.isOnRight(fields(c)))
            .toList();
    return !ties.isEmpty()
        && ties.stream()
            .map(SubQueryPredicate::of)
            .allMatch(predicate -> predicate != null && !predicate.negated());
  }

  private @Nullable RelNode filterInput(RexNode condition) {
    ImmutableBitSet fields = fields(condition);
    RexNode rest = and(join.conditions().stream().filter(c -> !c.equals(condition)).toList());
    if (join.isOnLeft(fields) && join.type().canPushLeftFromWithin()) {
      return rejoin(filter(join.left(), 0, condition), join.right(), rest, outer);
    }
    return join.isOnRight(fields) && join.type().canPushRightFromWithin()
        ? rejoin(
            join.left(), filter(join.right(), Nodes.width(join.left()), condition), rest, outer)
        : null;
  }

  private RelNode filterAbove() {
    Map<Boolean, List<RexNode>> parts =
        join.conditions().stream().collect(Collectors.partitioningBy(Scalars::hasSubQuery));
    RelNode pairs = join.with(join.left(), join.right(), requireNonNull(parts.get(false)));
    return filter(pairs, 0, and(requireNonNull(parts.get(true))));
  }

  private RelNode computeOnInput(RexSubQuery subQuery, boolean onLeft) {
    int leftWidth = Nodes.width(join.left());
    RelNode input = onLeft ? join.left() : join.right();
    OuterRow row = newRow();
    RexNode value = move(subQuery, onLeft ? 0 : leftWidth, input, row);
    List<RexNode> columns = Scalars.concat(Nodes.fields(input), List.of(value));
    RelNode wider =
        LogicalProject.create(input, List.of(), columns, (List<String>) null, row.ids());
    RelNode left = onLeft ? wider : join.left();
    RelNode right = onLeft ? join.right() : wider;

    int added = onLeft ? leftWidth : leftWidth + Nodes.width(input);
    List<RexNode> pair = JoinParts.pairFields(left, right);
    RexNode column = pair.remove(added);
    OuterRow pairRow = newRow();
    List<RexNode> accesses =
        new ArrayList<>(
            pairRow.accesses(
                LogicalJoin.create(
                    left, right, List.of(), and(List.of()), Set.of(), JoinRelType.INNER)));
    accesses.remove(added);
    RexShuttle replace =
        new RexShuttle() {
          @Override
          public RexNode visitSubQuery(RexSubQuery other) {
            return other.equals(subQuery) ? column : super.visitSubQuery(other);
          }

          @Override
          public RexNode visitInputRef(RexInputRef ref) {
            return Scalars.fit(outer.rex(), pair.get(ref.getIndex()), ref.getType());
          }
        };
    RexNode condition = outer.replace(and(join.conditions()).accept(replace), accesses::get);
    RelNode joined = rejoin(left, right, condition, pairRow);
    List<RexNode> result = Nodes.fields(joined);
    if (added < result.size()) {
      result.remove(added);
    }
    return Nodes.project(joined, result, join.node().getRowType());
  }

  /** A full join is a left join, and the right rows that match nothing. */
  private RelNode lateral() {
    RelDataType rowType = join.node().getRowType();
    int leftWidth = Nodes.width(join.left());
    if (join.type() == JoinRelType.RIGHT) {
      RelNode swapped = lateral(JoinRelType.LEFT, false);
      List<RexNode> columns = Nodes.lastFields(swapped, leftWidth);
      columns.addAll(Nodes.fields(swapped, 0, Nodes.width(join.right())));
      return Nodes.project(swapped, columns, rowType);
    } else if (join.type() != JoinRelType.FULL) {
      return lateral(join.type(), true);
    }
    RelNode matched = lateral(JoinRelType.LEFT, true);
    RelNode unmatched = lateral(JoinRelType.ANTI, false);
    List<RexNode> padded = new ArrayList<>();
    Nodes.fields(join.left())
        .forEach(field -> padded.add(outer.rex().makeNullLiteral(field.getType())));
    padded.addAll(Nodes.fields(unmatched));
    return LogicalUnion.create(
        List.of(
            Nodes.project(matched, Nodes.fields(matched), rowType),
            Nodes.project(unmatched, padded, rowType)),
        true);
  }

  /** Joins each row of one input to the rows of the other that the condition selects for it. */
  private RelNode lateral(JoinRelType type, boolean fromLeft) {
    RelNode first = fromLeft ? join.left() : join.right();
    RelNode second = fromLeft ? join.right() : join.left();
    OuterRow firstRow = newRow();
    OuterRow secondRow = newRow();
    List<RexNode> fixed = firstRow.accesses(first);
    UnaryOperator<List<RexNode>> pair =
        own -> fromLeft ? Scalars.concat(fixed, own) : Scalars.concat(own, fixed);
    RexNode condition =
        restate(
            and(join.conditions()),
            pair.apply(Nodes.fields(second)),
            pair.apply(secondRow.accesses(second)));
    RelNode selected =
        Nodes.filter(second, List.of(condition), secondRow.idsUsedBy(List.of(condition)));
    return LogicalCorrelate.create(
        first, selected, List.of(), firstRow.id(), firstRow.fieldsUsedBy(selected), type);
  }

  private RelNode filter(RelNode input, int offset, RexNode condition) {
    OuterRow row = newRow();
    List<RexNode> moved = List.of(move(condition, offset, input, row));
    return Nodes.filter(input, moved, row.idsUsedBy(moved));
  }

  /** Restates an expression for a node over an input whose fields start at {@code offset}. */
  private RexNode move(RexNode expression, int offset, RelNode input, OuterRow row) {
    List<RexNode> accesses = row.accesses(input);
    return RexUtil.shift(outer.replace(expression, i -> accesses.get(i - offset)), -offset);
  }

  private RexNode restate(RexNode expression, List<RexNode> fields, List<RexNode> accesses) {
    return Scalars.substitute(outer.rex(), outer.replace(expression, accesses::get), fields);
  }

  private RelNode rejoin(RelNode left, RelNode right, RexNode condition, OuterRow row) {
    Set<CorrelationId> ids = row.idsUsedBy(List.of(condition));
    return LogicalJoin.create(left, right, List.of(), condition, ids, join.type());
  }

  private ImmutableBitSet fields(RexNode expression) {
    return Scalars.inputs(expression).union(outer.fieldsUsedBy(expression));
  }

  private RexNode and(List<RexNode> conditions) {
    return Scalars.and(outer.rex(), conditions);
  }

  private OuterRow newRow() {
    return OuterRow.of(join.node().getCluster(), Set.of());
  }
}
