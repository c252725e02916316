package dev.sieve.rule.subquery;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.sieve.SieveConfig;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Collect;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/**
 * Takes the sub-queries out of the expressions of one filter or projection. Each becomes a join
 * over the node's input, which keeps the input's fields in place and may add more after them.
 */
final class Expansion {
  private final OuterRow outer;
  private final RexBuilder rex;
  private final UnaryOperator<RelNode> rewriteInner;
  private final SieveConfig config;
  private final Map<RexNode, RexNode> expanded = new HashMap<>();
  private RelNode rows;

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
    Verdict verdict = Verdict.of(condition);
    RexNode rest =
        verdict == null
            ? new Walk(List.of()).condition(condition)
            : decide(
                verdict,
                verdict.negated() ? JoinRelType.ANTI : JoinRelType.SEMI,
                new Walk(List.of()));
    rows = Nodes.filter(rows, List.of(rest));
  }

  /** Returns the expression in terms of {@link #rows}. */
  RexNode value(RexNode expression) {
    return expression.accept(new Walk(List.of()));
  }

  /** Joins a verdict's sub-query, and returns what is left to test. */
  private RexNode decide(Verdict verdict, JoinRelType type, Walk walk) {
    UnaryOperator<RexNode> twoValued =
        test ->
            verdict.unknownMatches() ? Scalars.isNotFalse(rex, test) : Scalars.isTrue(rex, test);
    boolean bare = type != JoinRelType.LEFT_MARK && !verdict.unknownMatches();
    RexNode match = match(walk.operands(verdict.subQuery()), type, bare ? test -> test : twoValued);
    if (match == null) {
      return rex.makeLiteral(true);
    }
    match = twoValued.apply(match);
    return verdict.negated() ? rex.makeCall(SqlStdOperatorTable.NOT, match) : match;
  }

  /** Joins a predicate, and returns its value unless a semi or anti join has applied it. */
  private @Nullable RexNode match(
      RexSubQuery subQuery, JoinRelType type, UnaryOperator<RexNode> adapt) {
    RelNode right =
        rewriteInner.apply(
            subQuery.operands.isEmpty()
                ? SubQueryShapes.asExistence(subQuery.rel)
                : SubQueryShapes.asSet(subQuery.rel));
    List<RexNode> operands = Scalars.substitute(rex, subQuery.operands, outer.accesses(rows));
    SqlOperator comparison =
        subQuery.op instanceof SqlQuantifyOperator some
            ? RelOptUtil.op(some.comparisonKind, some)
            : SqlStdOperatorTable.EQUALS;
    List<RexNode> tests = new ArrayList<>();
    for (int i = 0; i < operands.size(); i++) {
      tests.add(
          adapt.apply(Scalars.compare(rex, comparison, operands.get(i), Nodes.field(right, i))));
    }
    Lifted total = outer.isUsedBy(right) ? SubQueryShapes.overTotal(right) : null;
    if (total != null) {
      RexNode test = RexUtil.composeConjunction(rex, total.restate(tests));
      return joinTotal(total, test, rex.makeLiteral(false));
    }
    rows = new DependentJoin(rows, outer, config).exists(type, right, tests);
    return type == JoinRelType.LEFT_MARK ? Nodes.field(rows, Nodes.width(rows) - 1) : null;
  }

  /** Joins a sub-query of at most one row, and returns a value of that row, or a default. */
  private RexNode joinTotal(Lifted total, RexNode value, RexNode otherwise) {
    DependentJoin.Joined joined =
        new DependentJoin(rows, outer, config).total((Aggregate) total.rel());
    rows = joined.rel();
    RexNode present = RexUtil.composeConjunction(rex, total.conditions());
    RexNode result = Scalars.choose(rex, present, value, otherwise);
    return outer.replace(
        Scalars.substitute(rex, result, joined.columns()), i -> Nodes.field(rows, i));
  }

  private RexNode join(RexSubQuery subQuery) {
    return switch (subQuery.getKind()) {
      case IN, SOME, EXISTS -> requireNonNull(match(subQuery, JoinRelType.LEFT_MARK, test -> test));
      case UNIQUE ->
          rex.makeCall(
              SqlStdOperatorTable.NOT,
              join(RexSubQuery.exists(SubQueryShapes.duplicates(subQuery.rel))));
      case SCALAR_QUERY -> {
        Lifted total = SubQueryShapes.asScalar(rewriteInner.apply(subQuery.rel));
        yield joinTotal(total, total.columns().get(0), rex.makeNullLiteral(subQuery.getType()));
      }
      default -> {
        RelNode collection =
            Collect.create(rewriteInner.apply(subQuery.rel), subQuery.getKind(), "x");
        DependentJoin.Joined joined =
            new DependentJoin(rows, outer, config).pairs(JoinRelType.INNER, collection);
        rows = joined.rel();
        yield joined.columns().get(0);
      }
    };
  }

  /** Walks an expression that is evaluated only where all the guards are TRUE. */
  private final class Walk extends RexShuttle {
    private final List<RexNode> guards;

    Walk(List<RexNode> guards) {
      this.guards = guards;
    }

    /** Expands a condition whose UNKNOWN is as good as FALSE, which makes for cheaper keys. */
    RexNode condition(RexNode node) {
      Verdict verdict = Verdict.of(node);
      if (verdict != null) {
        return decide(verdict, JoinRelType.LEFT_MARK, this);
      }
      return node.isA(SqlKind.AND) || node.isA(SqlKind.OR)
          ? connective((RexCall) node, Walk::condition)
          : node.accept(this);
    }

    @Override
    public RexNode visitCall(RexCall call) {
      if (!Scalars.hasSubQuery(call)) {
        return call;
      }
      Verdict verdict = Verdict.of(call);
      if (verdict != null && !call.isA(SqlKind.NOT)) {
        return decide(verdict, JoinRelType.LEFT_MARK, this);
      }
      return switch (call.getKind()) {
        case AND, OR -> connective(call, (walk, operand) -> operand.accept(walk));
        case CASE -> branches(call);
        default -> super.visitCall(call);
      };
    }

    @Override
    public RexNode visitSubQuery(RexSubQuery original) {
      RexSubQuery subQuery = operands(original);
      RexNode value = expanded.get(subQuery);
      if (value == null) {
        value = Scalars.fit(rex, join(subQuery), subQuery.getType());
        expanded.put(subQuery, value);
      }
      return value;
    }

    @Override
    public RexNode visitFieldAccess(RexFieldAccess access) {
      return outer.replace(super.visitFieldAccess(access), i -> Nodes.field(rows, i));
    }

    /**
     * Expands the operands of a predicate. A join evaluates them for every row and maybe more than
     * once, so all but plain fields are computed beforehand, and only where the guards hold.
     */
    RexSubQuery operands(RexSubQuery subQuery) {
      List<RexNode> operands = new ArrayList<>();
      for (RexNode original : subQuery.operands) {
        RexNode operand = original.accept(this);
        if (!(operand instanceof RexInputRef)) {
          RexNode guard = RexUtil.composeConjunction(rex, guards);
          boolean guarded = !(operand instanceof RexLiteral) && Scalars.isPure(guard);
          rows =
              Nodes.append(rows, List.of(guarded ? Scalars.onlyIf(rex, guard, operand) : operand));
          operand = Nodes.field(rows, Nodes.width(rows) - 1);
        }
        operands.add(operand);
      }
      return subQuery.clone(subQuery.getType(), operands);
    }

    private RexNode connective(RexCall call, BiFunction<Walk, RexNode, RexNode> expand) {
      SqlOperator undecided =
          call.isA(SqlKind.AND)
              ? SqlStdOperatorTable.IS_NOT_FALSE
              : SqlStdOperatorTable.IS_NOT_TRUE;
      List<RexNode> operands = new ArrayList<>();
      Walk walk = this;
      for (RexNode operand : call.operands) {
        operands.add(expand.apply(walk, operand));
        walk = walk.under(undecided, Iterables.getLast(operands));
      }
      return Scalars.fit(
          rex, RexUtil.flatten(rex, rex.makeCall(call.op, operands)), call.getType());
    }

    private RexNode branches(RexCall call) {
      List<RexNode> operands = new ArrayList<>();
      Walk walk = this;
      for (int i = 0; i + 1 < call.operands.size(); i += 2) {
        RexNode when = walk.condition(call.operands.get(i));
        operands.add(when);
        operands.add(
            call.operands.get(i + 1).accept(walk.under(SqlStdOperatorTable.IS_TRUE, when)));
        walk = walk.under(SqlStdOperatorTable.IS_NOT_TRUE, when);
      }
      operands.add(Iterables.getLast(call.operands).accept(walk));
      return call.clone(call.getType(), operands);
    }

    private Walk under(SqlOperator test, RexNode condition) {
      return new Walk(Scalars.concat(guards, List.of(rex.makeCall(test, condition))));
    }
  }
}
