package dev.sieve.optimizer.unnest.decorrelate;

import dev.sieve.SieveConfig;
import dev.sieve.logical.EmptyGroup;
import dev.sieve.logical.JoinParts;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.OuterRow;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.SubQueryJoin;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates a correlated tree for all values of its {@link OuterDomain} at once, as in Neumann and
 * Kemper's "Unnesting Arbitrary Queries". The domain sinks until {@link PullUp} can take over, and
 * is joined there.
 *
 * <pre>
 * Aggregate(COUNT)                    LeftJoin(same v)
 *   Filter(b.v &lt; a.v)                   Distinct(a.v)
 *     b                     becomes     Aggregate(a.v, COUNT)
 *                                         Join(b.v &lt; a.v)
 *                                           b
 *                                           Distinct(a.v)
 * </pre>
 */
record DomainPushDown(OuterRow outer, OuterDomain domain, SieveConfig config) {
  /** Returns the tree's rows, each followed by the domain row it belongs to, or null. */
  @Nullable Partitioned push(RelNode rel) {
    CorrelatedSelect lifted = new PullUp(outer).lift(rel);
    if (lifted != null) {
      return joinDomain(rel, lifted);
    } else if (rel instanceof SetOp setOp) {
      return setOp(setOp);
    } else if (rel instanceof SingleRel single) {
      Partitioned input = push(single.getInput());
      return input == null ? null : single(single, input);
    }
    JoinParts join = JoinParts.of(rel);
    return join == null ? null : join(join);
  }

  private Partitioned joinDomain(RelNode original, CorrelatedSelect lifted) {
    RelNode joined = lifted.rel();
    List<RexNode> keys = RexUtil.shift(Nodes.fields(domain.rel()), Nodes.width(joined));
    joined = newJoin(joined, domain.rel(), JoinRelType.INNER, bind(lifted.conditions(), keys));
    return result(original, joined, bind(lifted.columns(), keys), keys);
  }

  private @Nullable Partitioned single(SingleRel rel, Partitioned input) {
    if (rel instanceof Filter filter) {
      List<RexNode> condition = bind(List.of(filter.getCondition()), input.keys());
      return new Partitioned(Nodes.filter(input.rel(), condition), domain.width());
    } else if (rel instanceof Project project) {
      return input.project(bind(project.getProjects(), input.keys()));
    } else if (rel instanceof Sort sort) {
      return Nodes.isLimit(sort) ? input.limit(sort) : input;
    }
    return rel instanceof Aggregate aggregate ? aggregate(aggregate, input) : null;
  }

  private @Nullable Partitioned aggregate(Aggregate aggregate, Partitioned input) {
    Partitioned groups = input.aggregate(aggregate);
    if (!aggregate.hasEmptyGroup()) {
      return result(aggregate, groups.rel(), groups.columns(), domain.withSigns(groups.keys()));
    }
    boolean known = EmptyGroup.isKnown(aggregate);
    if (!known && aggregate.getGroupCount() > 0) {
      return null;
    }
    int width = domain.width();
    List<RexNode> keys = Nodes.fields(domain.rel());
    List<RexNode> same = domain.same(keys, RexUtil.shift(groups.keys(), width));
    RelNode joined =
        newJoin(
            domain.rel(),
            known
                ? groups.rel()
                : Nodes.append(groups.rel(), List.of(outer.rex().makeLiteral(true))),
            JoinRelType.LEFT,
            same);
    List<RexNode> padded = Nodes.fields(joined, width, width + Nodes.width(aggregate));
    if (known) {
      return result(aggregate, joined, EmptyGroup.restore(aggregate, padded), keys);
    }
    padded.addAll(Nodes.lastFields(joined, 1));
    DependentJoin.Joined filled =
        EmptyTotal.fill(aggregate, new DependentJoin.Joined(joined, padded), config);
    return result(aggregate, filled.rel(), filled.columns(), keys);
  }

  private @Nullable Partitioned setOp(SetOp setOp) {
    List<RelNode> inputs = new ArrayList<>();
    for (RelNode input : setOp.getInputs()) {
      Partitioned pushed = push(input);
      if (pushed == null) {
        return null;
      }
      inputs.add(pushed.rel());
    }
    RelNode rel = setOp.copy(setOp.getCluster().traitSetOf(Convention.NONE), inputs);
    Partitioned all = new Partitioned(rel, domain.width());
    return result(setOp, rel, all.columns(), domain.withSigns(all.keys()));
  }

  /** An input needs the domain if it uses it, or if the join keeps its rows without a match. */
  private @Nullable Partitioned join(JoinParts join) {
    JoinRelType type = join.type();
    boolean intoRight = outer.isUsedBy(join.right()) || type.generatesNullsOnLeft();
    boolean intoLeft = outer.isUsedBy(join.left()) || !type.canPushRightFromAbove() || !intoRight;
    Partitioned left = intoLeft ? push(join.left()) : new Partitioned(join.left(), 0);
    if (left == null) {
      return null;
    }
    CorrelatedSelect lifted =
        intoLeft && !type.generatesNullsOnLeft() ? new PullUp(outer).lift(join.right()) : null;
    if (lifted != null
        && (type != JoinRelType.LEFT
            || lifted.columns().stream().allMatch(RexInputRef.class::isInstance))) {
      return joinPulledUp(join, left, lifted);
    }
    Partitioned right = intoRight ? push(join.right()) : new Partitioned(join.right(), 0);
    return right == null ? null : join(join, left, right);
  }

  /** The right input takes the outer values from the left, and needs no domain of its own. */
  private Partitioned joinPulledUp(JoinParts join, Partitioned left, CorrelatedSelect right) {
    int shift = Nodes.width(left.rel());
    List<RexNode> rightColumns = RexUtil.shift(right.columns(), shift);
    List<RexNode> conditions =
        Scalars.concat(
            RexUtil.shift(right.conditionsFor(join.type()), shift),
            Scalars.substitute(
                outer.rex(), join.conditions(), Scalars.concat(left.columns(), rightColumns)));
    RelNode joined = newJoin(left.rel(), right.rel(), join.type(), bind(conditions, left.keys()));
    List<RexNode> columns = left.columns();
    if (!join.type().projectsRight()) {
      columns.addAll(Nodes.fields(joined, shift, Nodes.width(joined)));
    } else {
      for (RexNode column : bind(rightColumns, left.keys())) {
        columns.add(
            column instanceof RexInputRef ref ? Nodes.field(joined, ref.getIndex()) : column);
      }
    }
    return result(join.node(), joined, columns, left.keys());
  }

  private Partitioned join(JoinParts join, Partitioned left, Partitioned right) {
    int shift = Nodes.width(left.rel());
    List<RexNode> rightKeys = RexUtil.shift(right.keys(), shift);
    List<RexNode> pair = Scalars.concat(left.columns(), RexUtil.shift(right.columns(), shift));
    List<RexNode> conditions =
        bind(
            Scalars.substitute(outer.rex(), join.conditions(), pair),
            left.keyCount() > 0 ? left.keys() : rightKeys);
    if (left.keyCount() > 0 && right.keyCount() > 0) {
      conditions = Scalars.concat(domain.same(left.keys(), rightKeys), conditions);
    }
    RelNode joined = newJoin(left.rel(), right.rel(), join.type(), conditions);
    int leftWidth = Nodes.width(join.left());
    List<RexNode> columns = Nodes.fields(joined, 0, leftWidth);
    columns.addAll(Nodes.fields(joined, shift, shift + Nodes.width(join.node()) - leftWidth));
    return result(join.node(), joined, columns, keysAfter(join.type(), joined, left));
  }

  /** Takes the domain's columns from an input that the join has not padded with NULLs. */
  private List<RexNode> keysAfter(JoinRelType type, RelNode joined, Partitioned left) {
    if (left.keyCount() == 0 || type == JoinRelType.RIGHT) {
      return Nodes.lastFields(joined, domain.width());
    }
    List<RexNode> keys = Nodes.fields(joined, left.columns().size(), Nodes.width(left.rel()));
    if (type == JoinRelType.FULL) {
      List<RexNode> rightKeys = Nodes.lastFields(joined, domain.width());
      for (int i = 0; i < keys.size(); i++) {
        RexNode present = outer.rex().makeCall(SqlStdOperatorTable.IS_NOT_NULL, keys.get(i));
        keys.set(i, Scalars.choose(outer.rex(), present, keys.get(i), rightKeys.get(i)));
      }
    }
    return keys;
  }

  private RelNode newJoin(RelNode left, RelNode right, JoinRelType type, List<RexNode> conditions) {
    return SubQueryJoin.create(left, right, type, conditions, config);
  }

  private List<RexNode> bind(List<RexNode> expressions, List<RexNode> keys) {
    return expressions.stream().map(e -> outer.replace(e, i -> domain.value(i, keys))).toList();
  }

  /** Projects the original node's columns and the domain's, with the types that they had. */
  private Partitioned result(
      RelNode original, RelNode rel, List<RexNode> columns, List<RexNode> keys) {
    List<RelDataType> types = RexUtil.types(JoinParts.pairFields(original, domain.rel()));
    return new Partitioned(
        Nodes.project(rel, Scalars.fit(outer.rex(), Scalars.concat(columns, keys), types)),
        domain.width());
  }
}
