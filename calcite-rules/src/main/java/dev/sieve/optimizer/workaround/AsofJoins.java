package dev.sieve.optimizer.workaround;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.OuterComparison;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.Windows;
import dev.sieve.logical.context.Plans;
import dev.sieve.scalar.HiddenComparison;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AsofJoin;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Runs an ASOF join as two windows over the rows of both sides. In the order of the match condition
 * each right row begins a run, and is the match of the left rows in that run.
 *
 * <p>The fault: Calcite's operator takes the farthest row, and not the nearest, unless the match
 * condition names the right side first. It hashes keys as Java objects, and tests every pair of one
 * key.
 *
 * <pre>
 * AsofJoin(l.k = r.k, l.t &gt;= r.t)      Filter(side = left)
 *   l                         becomes    FIRST_VALUE(r.*) OVER (PARTITION BY k, run)
 *   r                                      run = SUM(side) OVER (PARTITION BY k ORDER BY t, side DESC)
 *                                            UnionAll(l, r)
 * </pre>
 */
final class AsofJoins {
  private final AsofJoin join;
  private final RexBuilder rex;
  private final int leftWidth;
  private final int width;

  /** The equalities and then the match condition, each with the left side's operand first. */
  private final List<OuterComparison> tests = new ArrayList<>();

  private AsofJoins(AsofJoin join) {
    this.join = join;
    this.rex = Nodes.rex(join);
    this.leftWidth = Nodes.width(join.getLeft());
    this.width = Nodes.width(join);
    for (RexNode test :
        Scalars.concat(
            RelOptUtil.conjunctions(join.getCondition()), List.of(join.getMatchCondition()))) {
      tests.add(
          requireNonNull(
              OuterComparison.of(
                  HiddenComparison.revealed(test),
                  side -> Scalars.inputs(side).length() <= leftWidth,
                  side -> Scalars.inputs(side).nextSetBit(0) >= leftWidth),
              () -> "An ASOF join must compare a column of each side, and has " + test));
    }
  }

  static RelNode replace(RelNode tree) {
    RelNode rel =
        Plans.mapInputs(Nodes.mapSubQueries(tree, AsofJoins::replace), AsofJoins::replace);
    return rel instanceof AsofJoin join ? new AsofJoins(join).windows() : rel;
  }

  /** The united rows have the join's fields, an operand of each test, and 1 for a right row. */
  private RelNode windows() {
    RelNode both = LogicalUnion.create(List.of(side(false), side(true)), true);
    int keyCount = tests.size() - 1;
    List<RexNode> keys = Nodes.fields(both, width, width + keyCount);
    RexNode time = Nodes.field(both, width + keyCount);
    RexNode side = Nodes.field(both, width + tests.size());
    SqlKind match = tests.get(keyCount).operator().kind;
    boolean later = match == SqlKind.LESS_THAN || match == SqlKind.LESS_THAN_OR_EQUAL;
    boolean strict = match == SqlKind.LESS_THAN || match == SqlKind.GREATER_THAN;
    RexNode run =
        running(SqlStdOperatorTable.SUM0, side, keys, order(time, later), order(side, !strict));
    RelNode runs = Nodes.append(both, List.of(run));
    List<RexNode> runKeys = Scalars.concat(keys, Nodes.lastFields(runs, 1));
    List<RexNode> firsts = new ArrayList<>();
    for (RexNode field : Nodes.fields(both, leftWidth, Nodes.width(both))) {
      firsts.add(running(SqlStdOperatorTable.FIRST_VALUE, field, runKeys, order(side, true)));
    }
    RelNode paired = Nodes.append(runs, firsts);
    return result(paired, Nodes.lastFields(paired, firsts.size()));
  }

  /**
   * Keeps the left rows. The tests are made once more, for NULLs and NaNs, which windows put
   * together.
   */
  private RelNode result(RelNode paired, List<RexNode> firsts) {
    int rightWidth = width - leftWidth;
    List<RexNode> matches = new ArrayList<>(List.of(isSide(Iterables.getLast(firsts), true)));
    for (int i = 0; i < tests.size(); i++) {
      matches.add(
          rex.makeCall(
              tests.get(i).operator(), Nodes.field(paired, width + i), firsts.get(rightWidth + i)));
    }
    List<RexNode> conditions =
        new ArrayList<>(List.of(isSide(Nodes.field(paired, width + tests.size()), false)));
    boolean outer = join.getJoinType().generatesNullsOnRight();
    conditions.addAll(outer ? List.of() : matches);
    List<RexNode> columns = Nodes.fields(paired, 0, leftWidth);
    for (RexNode value : firsts.subList(0, rightWidth)) {
      columns.add(outer ? Scalars.onlyIf(rex, Scalars.and(rex, matches), value) : value);
    }
    return Nodes.project(Nodes.filter(paired, conditions), columns, join.getRowType());
  }

  private RelNode side(boolean right) {
    RelNode input = right ? join.getRight() : join.getLeft();
    List<RexNode> columns = new ArrayList<>();
    join.getRowType()
        .getFieldList()
        .forEach(field -> columns.add(rex.makeNullLiteral(field.getType())));
    for (int i = 0; i < Nodes.width(input); i++) {
      int at = right ? leftWidth + i : i;
      columns.set(at, Scalars.fit(rex, Nodes.field(input, i), columns.get(at).getType()));
    }
    for (OuterComparison test : tests) {
      RelDataType common =
          requireNonNull(
              rex.getTypeFactory()
                  .leastRestrictive(List.of(test.inner().getType(), test.outer().getType())));
      columns.add(
          rex.ensureType(
              common, right ? RexUtil.shift(test.outer(), -leftWidth) : test.inner(), false));
    }
    columns.add(Scalars.integer(rex, right ? 1 : 0));
    return Nodes.project(input, columns);
  }

  private RexNode isSide(RexNode side, boolean right) {
    return rex.makeCall(SqlStdOperatorTable.EQUALS, side, Scalars.integer(rex, right ? 1 : 0));
  }

  /** NULLs come first, where they stand between no row and its match. */
  private static RexFieldCollation order(RexNode key, boolean descending) {
    return new RexFieldCollation(
        key,
        descending ? Set.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST) : Set.of(SqlKind.NULLS_FIRST));
  }

  private RexNode running(
      SqlAggFunction function, RexNode value, List<RexNode> keys, RexFieldCollation... order) {
    return Windows.running(rex, value.getType(), function, List.of(value), keys, List.of(order));
  }
}
