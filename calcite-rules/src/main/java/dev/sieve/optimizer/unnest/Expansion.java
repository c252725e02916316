package dev.sieve.optimizer.unnest;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveConfig;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.OuterRow;
import dev.sieve.logical.Scalars;
import dev.sieve.optimizer.unnest.decorrelate.BranchConditions;
import dev.sieve.optimizer.unnest.decorrelate.CorrelatedSelect;
import dev.sieve.optimizer.unnest.decorrelate.DependentJoin;
import dev.sieve.optimizer.workaround.DecidingRows;
import dev.sieve.optimizer.workaround.RowComparisons;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Collect;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/**
 * Joins sub-queries to the input of one filter or projection. Each join keeps the input's fields in
 * place, and may add more after them.
 *
 * <pre>
 * Project(x IN (q1), (q2))                 Project(mark, value)
 *   a                                        LeftJoin
 *                                 becomes      MarkJoin(x = q1.x)
 *                                                a
 *                                                q1
 *                                              Aggregate(q2)
 * </pre>
 */
final class Expansion {
  private final OuterRow outer;
  private final RexBuilder rex;
  private final UnaryOperator<RelNode> rewriteInner;
  private final SieveConfig config;
  private final List<Use> uses = new ArrayList<>();
  private RelNode rows;

  /** A sub-query that has been joined. It serves again under the same guards, or under more. */
  private record Use(RexSubQuery subQuery, BranchConditions guards, RexNode value) {}

  Expansion(
      RelNode input, OuterRow outer, UnaryOperator<RelNode> rewriteInner, SieveConfig config) {
    this.rows = input;
    this.outer = outer;
    this.rex = outer.rex();
    this.rewriteInner = rewriteInner;
    this.config = config;
  }

  /** Returns the input with all joins so far. */
  RelNode rows() {
    return rows;
  }

  /** Keeps the rows for which the condition is TRUE. */
  void filter(RexNode condition) {
    SubQueryPredicate predicate = SubQueryPredicate.of(condition);
    ExpressionWalk walk = new ExpressionWalk(this, BranchConditions.none(rex));
    RexNode rest =
        predicate == null
            ? walk.condition(condition)
            : walk.decide(predicate, predicate.negated() ? JoinRelType.ANTI : JoinRelType.SEMI);
    rows = Nodes.filter(rows, List.of(rest));
  }

  /** Returns the expression in terms of {@link #rows}. */
  RexNode expand(RexNode expression) {
    return expression.accept(new ExpressionWalk(this, BranchConditions.none(rex)));
  }

  /** Computes a value once for each row, and returns its field. */
  RexNode append(RexNode value) {
    rows = Nodes.append(rows, List.of(value));
    return lastField();
  }

  /** Restates uses of the outer row as uses of the fields of {@link #rows}. */
  RexNode localize(RexNode expression) {
    return outer.replace(expression, i -> Nodes.field(rows, i));
  }

  /** Joins a predicate's sub-query, whose operands are fields, and returns what is left to test. */
  RexNode decide(SubQueryPredicate predicate, JoinRelType type, BranchConditions guards) {
    UnaryOperator<RexNode> twoValued =
        test ->
            predicate.unknownMatches() ? Scalars.isNotFalse(rex, test) : Scalars.isTrue(rex, test);
    // A bare comparison is a null-aware key in a mark join, and a strict one in the others.
    boolean bare = (type == JoinRelType.LEFT_MARK) == predicate.unknownMatches();
    RexNode match = match(predicate.subQuery(), type, bare ? test -> test : twoValued, guards);
    if (match == null) {
      return rex.makeLiteral(true);
    }
    match = twoValued.apply(match);
    return predicate.negated() ? rex.makeCall(SqlStdOperatorTable.NOT, match) : match;
  }

  /** Joins a sub-query whose operands are fields, and returns its value. */
  RexNode value(RexSubQuery subQuery, BranchConditions guards) {
    BranchConditions needed = outer.isUsedBy(subQuery.rel) ? guards : BranchConditions.none(rex);
    for (Use use : uses) {
      if (use.subQuery.equals(subQuery)
          && needed.conditions().containsAll(use.guards.conditions())) {
        return use.value;
      }
    }
    RexNode value = Scalars.fit(rex, join(subQuery, needed), subQuery.getType());
    uses.add(new Use(subQuery, needed, value));
    return value;
  }

  private RexNode join(RexSubQuery subQuery, BranchConditions guards) {
    return switch (subQuery.getKind()) {
      case IN, SOME, EXISTS ->
          requireNonNull(match(subQuery, JoinRelType.LEFT_MARK, test -> test, guards));
      case UNIQUE -> {
        RexSubQuery duplicates = RexSubQuery.exists(SubQueryShapes.duplicates(subQuery.rel));
        yield rex.makeCall(SqlStdOperatorTable.NOT, join(duplicates, guards));
      }
      case SCALAR_QUERY -> {
        CorrelatedSelect total = SubQueryShapes.asScalar(rewriteInner.apply(subQuery.rel));
        yield joinTotal(
            total, total.columns().get(0), rex.makeNullLiteral(subQuery.getType()), guards);
      }
      default -> {
        RelNode collection =
            Collect.create(rewriteInner.apply(subQuery.rel), subQuery.getKind(), "x");
        DependentJoin.Joined joined = dependentJoin(guards).pairs(JoinRelType.INNER, collection);
        rows = joined.rel();
        yield joined.columns().get(0);
      }
    };
  }

  /** Joins a predicate, and returns its value unless a semi or anti join has applied it. */
  private @Nullable RexNode match(
      RexSubQuery subQuery,
      JoinRelType type,
      UnaryOperator<RexNode> adapt,
      BranchConditions guards) {
    RelNode right =
        rewriteInner.apply(
            subQuery.operands.isEmpty()
                ? SubQueryShapes.asExistence(subQuery.rel)
                : SubQueryShapes.asSet(subQuery.rel));
    List<RexNode> tests = comparisons(subQuery, right).stream().map(adapt).toList();
    CorrelatedSelect total = outer.isUsedBy(right) ? SubQueryShapes.overTotal(right) : null;
    if (total != null) {
      return joinTotal(
          total, Scalars.and(rex, total.restate(tests)), rex.makeLiteral(false), guards);
    }
    rows = dependentJoin(guards).exists(type, DecidingRows.of(subQuery, right, false), tests);
    return type == JoinRelType.LEFT_MARK ? lastField() : null;
  }

  /** Compares each operand, as a field of the outer row, with its column of the sub-query. */
  private List<RexNode> comparisons(RexSubQuery subQuery, RelNode right) {
    List<RexNode> operands = Scalars.substitute(rex, subQuery.operands, outer.accesses(rows));
    SqlOperator operator =
        subQuery.op instanceof SqlQuantifyOperator some
            ? RelOptUtil.op(some.comparisonKind, some)
            : SqlStdOperatorTable.EQUALS;
    return RelOptUtil.conjunctions(
        new RowComparisons(rex).compare(operator, operands, Nodes.fields(right)));
  }

  /** Joins a sub-query of at most one row, and returns a value of that row, or a default. */
  private RexNode joinTotal(
      CorrelatedSelect total, RexNode value, RexNode otherwise, BranchConditions guards) {
    DependentJoin.Joined joined = dependentJoin(guards).total((Aggregate) total.rel());
    rows = joined.rel();
    RexNode result = Scalars.choose(rex, Scalars.and(rex, total.conditions()), value, otherwise);
    return localize(Scalars.substitute(rex, result, joined.columns()));
  }

  private DependentJoin dependentJoin(BranchConditions guards) {
    return new DependentJoin(rows, outer, guards, config);
  }

  private RexNode lastField() {
    return Nodes.field(rows, Nodes.width(rows) - 1);
  }
}
