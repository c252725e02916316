package dev.sieve.optimizer.workaround;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.OuterComparison;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.context.Plans;
import dev.sieve.physical.joins.SieveAsofJoin;
import dev.sieve.runtime.Settings;
import dev.sieve.scalar.HiddenComparison;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AsofJoin;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Replaces Calcite's ASOF join by a {@link SieveAsofJoin}, whose inputs compute what it compares.
 *
 * <p>The fault: Calcite's operator takes the farthest row, and not the nearest, unless the match
 * condition names the right side first. It hashes keys as Java objects, and tests every pair of one
 * key.
 */
final class AsofJoins {
  private AsofJoins() {}

  static RelNode replace(RelNode tree, Settings settings) {
    UnaryOperator<RelNode> beneath = input -> replace(input, settings);
    RelNode rel = Plans.mapInputs(Nodes.mapSubQueries(tree, beneath), beneath);
    return rel instanceof AsofJoin join ? replace(join, tests(join), settings) : rel;
  }

  /** The equalities and then the match condition, each with the left side's operand first. */
  private static List<OuterComparison> tests(AsofJoin join) {
    List<OuterComparison> tests = new ArrayList<>();
    RelOptUtil.conjunctions(join.getCondition()).forEach(key -> tests.add(test(join, key)));
    List<OuterComparison> steps =
        orderTests(join.getMatchCondition()).map(step -> test(join, step)).distinct().toList();
    RexBuilder rex = Nodes.rex(join);
    tests.add(
        steps.size() == 1
            ? steps.get(0)
            : new OuterComparison(
                Iterables.getLast(steps).operator(),
                rex.makeCall(
                    SqlStdOperatorTable.ROW, Lists.transform(steps, OuterComparison::inner)),
                rex.makeCall(
                    SqlStdOperatorTable.ROW, Lists.transform(steps, OuterComparison::outer))));
    return tests;
  }

  /** A comparison, or if the converter has spelled out one of rows, that of each field. */
  private static Stream<RexNode> orderTests(RexNode match) {
    return match instanceof RexCall call && (call.isA(SqlKind.OR) || call.isA(SqlKind.AND))
        ? call.operands.stream()
            .filter(operand -> !HiddenComparison.revealed(operand).isA(SqlKind.EQUALS))
            .flatMap(AsofJoins::orderTests)
        : Stream.of(match);
  }

  private static OuterComparison test(AsofJoin join, RexNode comparison) {
    int leftWidth = Nodes.width(join.getLeft());
    return requireNonNull(
        OuterComparison.of(
            HiddenComparison.revealed(comparison),
            side -> Scalars.inputs(side).length() <= leftWidth,
            side -> Scalars.inputs(side).nextSetBit(0) >= leftWidth),
        () -> "An ASOF join must compare a column of each side, and has " + comparison);
  }

  private static RelNode replace(AsofJoin join, List<OuterComparison> tests, Settings settings) {
    RexBuilder rex = Nodes.rex(join);
    int leftWidth = Nodes.width(join.getLeft());
    int rightWidth = Nodes.width(join.getRight());
    List<RexNode> ofLeft = new ArrayList<>();
    List<RexNode> ofRight = new ArrayList<>();
    for (OuterComparison test : tests) {
      RelDataType common =
          requireNonNull(
              rex.getTypeFactory()
                  .leastRestrictive(List.of(test.inner().getType(), test.outer().getType())));
      ofLeft.add(operand(rex, test, test.inner(), common));
      ofRight.add(operand(rex, test, RexUtil.shift(test.outer(), -leftWidth), common));
    }
    List<RexNode> left = new ArrayList<>(Nodes.fields(join.getLeft()));
    List<RexNode> right = new ArrayList<>(Nodes.fields(join.getRight()));
    List<Integer> leftFields = ofLeft.stream().map(value -> place(value, left)).toList();
    List<Integer> rightFields = ofRight.stream().map(value -> place(value, right)).toList();
    RelNode own =
        new SieveAsofJoin(
            join.getCluster().traitSetOf(Convention.NONE),
            Nodes.append(join.getLeft(), left.subList(leftWidth, left.size())),
            Nodes.append(join.getRight(), right.subList(rightWidth, right.size())),
            leftFields,
            rightFields,
            Iterables.getLast(tests).operator().kind,
            join.getJoinType().generatesNullsOnRight(),
            settings);
    int rightStart = left.size();
    return Nodes.project(
        own,
        Scalars.concat(
            Nodes.fields(own, 0, leftWidth),
            Nodes.fields(own, rightStart, rightStart + rightWidth)),
        join.getRowType());
  }

  private static int place(RexNode value, List<RexNode> columns) {
    if (!columns.contains(value)) {
      columns.add(value);
    }
    return columns.indexOf(value);
  }

  /** A value that does not equal itself, as a NaN or a key with a NULL field, becomes NULL. */
  private static RexNode operand(
      RexBuilder rex, OuterComparison test, RexNode value, RelDataType type) {
    RexNode typed = rex.ensureType(type, value, true);
    return FloatOrder.mayBeNan(typed) || (type.isStruct() && test.operator().kind == SqlKind.EQUALS)
        ? Scalars.onlyIf(rex, rex.makeCall(SqlStdOperatorTable.EQUALS, typed, typed), typed)
        : typed;
  }
}
