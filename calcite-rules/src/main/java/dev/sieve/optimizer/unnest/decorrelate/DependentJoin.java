package dev.sieve.optimizer.unnest.decorrelate;

import com.google.common.collect.Iterables;
import dev.sieve.SieveConfig;
import dev.sieve.logical.EmptyGroup;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.OuterComparison;
import dev.sieve.logical.OuterRow;
import dev.sieve.logical.PerRowJoin;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.SubQueryJoin;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/**
 * Joins {@code left} to trees that use its current row, by the first route that is exact: {@link
 * PullUp}, {@link DomainPushDown}, or a {@link PerRowJoin}.
 */
public record DependentJoin(
    RelNode left, OuterRow outer, BranchConditions guards, SieveConfig config) {
  /** A join whose first fields are the left's, and the right tree's columns in terms of it. */
  public record Joined(RelNode rel, List<RexNode> columns) {}

  /**
   * Makes a semi, anti or mark join on whether a right row passes the tests, which refer to the
   * right tree's columns and to the outer row.
   */
  public RelNode exists(JoinRelType type, RelNode right, List<RexNode> tests) {
    CorrelatedSelect lifted = unnest(right);
    if (lifted == null) {
      return type == JoinRelType.LEFT_MARK
          ? markPerRow(right, tests)
          : perRow(type, Nodes.filter(right, tests));
    }
    List<RexNode> conditions = Scalars.concat(lifted.conditionsFor(type), lifted.restate(tests));
    if (outer.isUsedBy(right)) {
      lifted = new ExistenceJoins(outer.rex(), config).reduce(lifted.rel(), conditions);
      conditions = lifted.conditions();
    }
    CorrelatedSelect reduced = new MinMaxReduction(outer).reduce(lifted.rel(), conditions);
    if (reduced != null) {
      return join(type, reduced.rel(), reduced.conditions());
    }
    return OuterComparison.hasKey(conditions, outer)
        ? join(type, lifted.rel(), conditions)
        : new KeylessJoin(this, type, lifted.rel(), conditions).build();
  }

  DependentJoin over(RelNode rows) {
    return new DependentJoin(rows, outer, guards, config);
  }

  /** Makes an inner or a left join. */
  public Joined pairs(JoinRelType type, RelNode right) {
    CorrelatedSelect lifted = unnest(right);
    return lifted == null ? pairsPerRow(type, right) : pairs(type, lifted);
  }

  /** Joins the one row of an aggregate without GROUP BY. */
  public Joined total(Aggregate aggregate) {
    if (!outer.isUsedBy(aggregate)) {
      return pairs(JoinRelType.LEFT, CorrelatedSelect.of(aggregate));
    }
    CorrelatedSelect groups = nonEmptyGroups(aggregate);
    if (groups == null) {
      return pairsPerRow(JoinRelType.INNER, aggregate);
    }
    if (!EmptyGroup.isKnown(aggregate)) {
      List<RexNode> marked =
          Scalars.concat(groups.columns(), List.of(outer.rex().makeLiteral(true)));
      return EmptyTotal.fill(
          aggregate,
          pairs(JoinRelType.LEFT, new CorrelatedSelect(groups.rel(), groups.conditions(), marked)),
          config);
    }
    Joined padded = pairs(JoinRelType.LEFT, groups);
    return new Joined(padded.rel, EmptyGroup.restore(aggregate, padded.columns));
  }

  /** Makes an inner or a left join to a query over the one row of an aggregate without GROUP BY. */
  public Joined lateralTotal(JoinRelType type, CorrelatedSelect query) {
    RexBuilder rex = outer.rex();
    Joined joined = total((Aggregate) query.rel());
    UnaryOperator<RexNode> local =
        e ->
            outer.replace(
                Scalars.substitute(rex, e, joined.columns), i -> Nodes.field(joined.rel, i));
    RexNode passes = local.apply(Scalars.and(rex, query.conditions()));
    List<RexNode> columns = query.columns().stream().map(local).toList();
    return type == JoinRelType.INNER
        ? new Joined(Nodes.filter(joined.rel, List.of(passes)), columns)
        : new Joined(
            joined.rel,
            columns.stream().map(column -> Scalars.onlyIf(rex, passes, column)).toList());
  }

  private @Nullable CorrelatedSelect unnest(RelNode right) {
    RelNode rel = new FilterSink(outer).apply(right);
    CorrelatedSelect lifted = new PullUp(outer).lift(rel);
    return lifted != null
        ? guards.protect(lifted, outer, left)
        : overDomain(rel, UnaryOperator.identity());
  }

  private @Nullable CorrelatedSelect nonEmptyGroups(Aggregate original) {
    Aggregate aggregate = (Aggregate) new FilterSink(outer).apply(original);
    CorrelatedSelect lifted = new PullUp(outer).nonEmptyGroups(aggregate);
    return lifted != null
        ? guards.protect(lifted, outer, left)
        : overDomain(aggregate.getInput(), input -> input.aggregate(aggregate));
  }

  private @Nullable CorrelatedSelect overDomain(RelNode rel, UnaryOperator<Partitioned> then) {
    OuterDomain domain = OuterDomain.of(left, outer.fieldsUsedBy(rel), guards);
    Partitioned pushed =
        domain == null ? null : new DomainPushDown(outer, domain, config).push(rel);
    if (domain == null || pushed == null) {
      return null;
    }
    Partitioned result = then.apply(pushed);
    List<RexNode> same = domain.same(domain.columns(outer.accesses(left)), result.keys());
    return new CorrelatedSelect(result.rel(), same, result.columns());
  }

  private Joined pairs(JoinRelType type, CorrelatedSelect right) {
    if (type == JoinRelType.INNER) {
      return new Joined(join(type, right.rel(), right.conditions()), overPair(right.columns()));
    }
    RexBuilder rex = outer.rex();
    RelNode marked = Nodes.append(right.rel(), List.of(rex.makeLiteral(true)));
    RelNode joined = join(type, marked, right.conditions());
    List<RexNode> fields = Nodes.fields(joined);
    RexNode matched = rex.makeCall(SqlStdOperatorTable.IS_NOT_NULL, Iterables.getLast(fields));
    List<RexNode> columns = new ArrayList<>();
    for (RexNode column : overPair(right.columns())) {
      columns.add(
          column instanceof RexInputRef ref && ref.getIndex() >= Nodes.width(left)
              ? fields.get(ref.getIndex())
              : Scalars.onlyIf(rex, matched, Scalars.substitute(rex, column, fields)));
    }
    return new Joined(joined, columns);
  }

  /** Joins an input that does not use the outer row, on conditions that do. */
  RelNode join(JoinRelType type, RelNode right, List<RexNode> conditions) {
    return SubQueryJoin.create(left, right, type, overPair(conditions), config);
  }

  /** Restates expressions over the right input and the outer row as ones over a pair of rows. */
  private List<RexNode> overPair(List<RexNode> expressions) {
    return expressions.stream()
        .map(e -> outer.replace(RexUtil.shift(e, Nodes.width(left)), i -> Nodes.field(left, i)))
        .toList();
  }

  private Joined pairsPerRow(JoinRelType type, RelNode right) {
    RelNode joined = perRow(type, right);
    return new Joined(joined, Nodes.lastFields(joined, Nodes.width(right)));
  }

  /** The mark is the greatest outcome of the tests, in the order FALSE, UNKNOWN, TRUE. */
  private RelNode markPerRow(RelNode right, List<RexNode> tests) {
    RexBuilder rex = outer.rex();
    RexNode test = RexUtil.composeConjunction(rex, tests);
    RelNode candidates = Nodes.filter(right, List.of(Scalars.isNotFalse(rex, test)));
    RexNode two = Scalars.integer(rex, 2);
    RelNode ranks =
        Nodes.project(candidates, List.of(Scalars.choose(rex, test, two, Scalars.integer(rex, 1))));
    RelNode joined =
        perRow(
            JoinRelType.INNER,
            Nodes.aggregate(ranks, 0, List.of(Nodes.call(SqlStdOperatorTable.MAX, ranks, 0, 0))));
    RexNode best = Nodes.field(joined, Nodes.width(left));
    RexNode mark =
        Scalars.choose(
            rex,
            rex.makeCall(SqlStdOperatorTable.IS_NOT_NULL, best),
            Scalars.onlyIf(
                rex, rex.makeCall(SqlStdOperatorTable.EQUALS, best, two), rex.makeLiteral(true)),
            rex.makeLiteral(false));
    return Nodes.project(joined, Scalars.concat(Nodes.fields(left), List.of(mark)));
  }

  private RelNode perRow(JoinRelType type, RelNode right) {
    return PerRowJoin.create(left, right, type, outer, i -> i);
  }
}
