package dev.sieve.optimizer.unnest.decorrelate;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.OuterComparison;
import dev.sieve.logical.OuterRow;
import dev.sieve.logical.Scalars;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Makes a semi, anti or mark join whose conditions hold no equality, at less than the cost of
 * comparing every pair. The conditions refer to the right input and to the outer row.
 *
 * <pre>
 * SemiJoin(b.k = a.k OR b.v = a.v)         Filter(mark1 OR mark2)
 *   a                                        MarkJoin(b.v = a.v)
 *   b                             becomes      MarkJoin(b.k = a.k)
 *                                                a
 *                                                b
 *                                              b
 * </pre>
 */
record KeylessJoin(DependentJoin join, JoinRelType type, RelNode right, List<RexNode> conditions) {
  /** Each branch of an OR reads the right input once more. */
  private static final int MAX_BRANCHES = 8;

  RelNode build() {
    for (RexNode condition : conditions) {
      List<RexNode> branches =
          RelOptUtil.disjunctions(
              condition.isA(SqlKind.IS_TRUE) ? ((RexCall) condition).operands.get(0) : condition);
      if (branches.size() <= MAX_BRANCHES
          && branches.stream()
              .allMatch(b -> OuterComparison.hasKey(RelOptUtil.conjunctions(b), join.outer()))) {
        return perBranch(condition, branches);
      }
    }
    ImmutableBitSet fields =
        ImmutableBitSet.union(conditions.stream().map(join.outer()::fieldsUsedBy).toList());
    OuterDomain domain =
        fields.isEmpty() || !Scalars.isDeterministic(and(conditions))
            ? null
            : OuterDomain.of(join.left(), fields, join.guards());
    return domain == null ? join.join(type, right, conditions) : perValue(domain);
  }

  /** A row matches on {@code a OR b} if it matches on either, and each has a key. */
  private RelNode perBranch(RexNode or, List<RexNode> branches) {
    RexBuilder rex = join.outer().rex();
    RelNode rows = join.left();
    for (RexNode branch : branches) {
      List<RexNode> tests = new ArrayList<>();
      RelOptUtil.conjunctions(branch).forEach(c -> tests.add(Scalars.isTrue(rex, c)));
      for (RexNode other : conditions) {
        if (!other.equals(or)) {
          tests.add(type == JoinRelType.LEFT_MARK ? other : Scalars.isTrue(rex, other));
        }
      }
      rows = join.over(rows).join(JoinRelType.LEFT_MARK, right, tests);
    }
    RexNode match = RexUtil.composeDisjunction(rex, Nodes.lastFields(rows, branches.size()));
    List<RexNode> fields = Nodes.fields(join.left());
    if (type == JoinRelType.LEFT_MARK) {
      return Nodes.project(rows, Scalars.concat(fields, List.of(match)));
    }
    RexNode passes =
        type == JoinRelType.SEMI ? match : rex.makeCall(SqlStdOperatorTable.NOT, match);
    return Nodes.project(Nodes.filter(rows, List.of(passes)), fields);
  }

  /** Searches the right input once for each distinct outer value, rather than for each row. */
  private RelNode perValue(OuterDomain domain) {
    OuterRow outer = join.outer();
    DependentJoin values = join.over(domain.rel());
    List<RexNode> accesses = outer.accesses(domain.rel());
    List<RexNode> tests =
        conditions.stream().map(c -> outer.replace(c, i -> domain.value(i, accesses))).toList();
    boolean mark = type == JoinRelType.LEFT_MARK;
    RelNode found = values.join(mark ? type : JoinRelType.SEMI, right, tests);
    List<RexNode> same =
        domain.same(domain.columns(outer.accesses(join.left())), Nodes.fields(domain.rel()));
    return join.join(type, found, mark ? Scalars.concat(same, Nodes.lastFields(found, 1)) : same);
  }

  private RexNode and(List<RexNode> terms) {
    return Scalars.and(join.outer().rex(), terms);
  }
}
