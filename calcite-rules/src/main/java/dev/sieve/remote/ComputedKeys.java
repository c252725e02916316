package dev.sieve.remote;

import dev.sieve.logical.JoinParts;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.remote.sql.StatementWriter;
import dev.sieve.scalar.Fallibility;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexVisitorImpl;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Has a database compute its side of a mixed join's keys, because only a column can be filtered by
 * the other side's keys. It also computes the comparisons among its own columns that are left in
 * the join's condition.
 *
 * <pre>
 * Join(f.k + 1 = l.k)          Project
 *   Scan(r.fact f)       =&gt;      Join(f.key = l.k)
 *   Scan(local l)                  Project(*, key = k + 1), Scan(r.fact f)
 *                                  Scan(local l)
 * </pre>
 */
final class ComputedKeys {
  private ComputedKeys() {}

  /** Returns the join's own node if it has no such key. */
  static RelNode project(JoinParts join, Databases databases) {
    int width = Nodes.width(join.left());
    List<RexNode> onLeft = new ArrayList<>();
    List<RexNode> onRight = new ArrayList<>();
    for (RexNode operand : join.isMovable() ? candidates(join) : Set.<RexNode>of()) {
      ImmutableBitSet fields = Scalars.inputs(operand);
      if (join.isOnLeft(fields) && computes(join.left(), operand, databases)) {
        onLeft.add(operand);
      } else if (join.isOnRight(fields)
          && computes(join.right(), RexUtil.shift(operand, -width), databases)) {
        onRight.add(operand);
      }
    }
    if (onLeft.isEmpty() && onRight.isEmpty()) {
      return join.node();
    }
    RelNode left = Nodes.append(join.left(), onLeft);
    RelNode right = Nodes.append(join.right(), RexUtil.shift(onRight, -width));
    List<RexNode> pair = JoinParts.pairFields(left, right);
    RexShuttle toColumns =
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            if (onLeft.contains(call)) {
              return pair.get(width + onLeft.indexOf(call));
            }
            return onRight.contains(call)
                ? pair.get(pair.size() - onRight.size() + onRight.indexOf(call))
                : super.visitCall(call);
          }

          @Override
          public RexNode visitInputRef(RexInputRef ref) {
            return ref.getIndex() < width ? ref : RexUtil.shift(ref, onLeft.size());
          }
        };
    RelNode joined = join.with(left, right, toColumns.apply(join.conditions()));
    List<RexNode> columns = Nodes.fields(joined);
    columns.subList(width, width + onLeft.size()).clear();
    return Nodes.project(
        joined, columns.subList(0, Nodes.width(join.node())), join.node().getRowType());
  }

  private static Set<RexNode> candidates(JoinParts join) {
    Set<RexNode> found = new LinkedHashSet<>(keyOperands(join));
    new RexVisitorImpl<Boolean>(true) {
      @Override
      public Boolean visitCall(RexCall call) {
        if (StatementWriter.onlyDatabaseRuns(call)
            || (Portability.needsDatabase(call) && Fallibility.isHarmless(call))) {
          found.add(call);
        }
        visitEach(call.operands);
        return true;
      }
    }.visitEach(join.conditions());
    found.removeIf(expression -> Scalars.inputs(expression).isEmpty());
    return found;
  }

  private static List<RexNode> keyOperands(JoinParts join) {
    return join.conditions().stream()
        .map(Scalars::withoutTruthTest)
        .filter(
            condition ->
                condition.isA(SqlKind.EQUALS) || condition.isA(SqlKind.IS_NOT_DISTINCT_FROM))
        .filter(
            equality ->
                !join.isOnLeft(Scalars.inputs(equality))
                    && !join.isOnRight(Scalars.inputs(equality)))
        .flatMap(equality -> ((RexCall) equality).operands.stream())
        .filter(
            operand ->
                operand instanceof RexCall call
                    && (Fallibility.isHarmless(call) || StatementWriter.onlyDatabaseRuns(call)))
        .distinct()
        .toList();
  }

  private static boolean computes(RelNode input, RexNode key, Databases databases) {
    return databases.of(input) != null
        && databases.sendable(Nodes.project(input, List.of(key))) != null;
  }
}
