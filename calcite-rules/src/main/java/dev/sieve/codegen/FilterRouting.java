package dev.sieve.codegen;

import dev.sieve.scalar.CastEffect;
import dev.sieve.scalar.KeyTypes;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AsofJoin;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Minus;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Window;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * Says into which inputs of a node a filter on its output may move. The filter's owner drops the
 * rows that fail it, so any of them may be dropped early, as long as no other row changes.
 *
 * <pre>
 * Join(p.k = t.k)                    Join(p.k = t.k)
 *   Scan(p), built          =&gt;         Scan(p), built
 *   Aggregate(group=[k])               Aggregate(group=[k]), tested again
 *     Scan(t)                            Scan(t), filtered by p's keys
 * </pre>
 */
public final class FilterRouting {
  private FilterRouting() {}

  /**
   * The columns of one input to which a filter on these output columns applies, or null if it may
   * not move there.
   */
  public static @Nullable List<Integer> into(RelNode rel, int input, List<Integer> columns) {
    List<Integer> moved = columns.stream().map(column -> into(rel, input, column)).toList();
    return moved.contains(-1) ? null : moved;
  }

  /**
   * Whether a filter that has moved beneath a node must be applied to its output too. A filter may
   * pause, or come late, and so leave a group with some of its rows. No expression may see that
   * group.
   */
  static boolean needsSecondTest(RelNode rel) {
    return rel instanceof Aggregate || rel instanceof Window || rel instanceof Minus;
  }

  /** Whether a row costs the node more than a filter's test does. */
  static boolean isWork(RelNode rel) {
    return !(rel instanceof Calc
        || rel instanceof Filter
        || rel instanceof Project
        || (rel instanceof Union union && union.all));
  }

  private static int into(RelNode rel, int input, int column) {
    if (rel instanceof Calc calc) {
      return CastEffect.keyColumn(
          calc.getProgram().expandLocalRef(calc.getProgram().getProjectList().get(column)));
    } else if (rel instanceof Project project) {
      return project.containsOver() ? -1 : CastEffect.keyColumn(project.getProjects().get(column));
    } else if (rel instanceof Filter
        || (rel instanceof Sort sort && sort.fetch == null && sort.offset == null)) {
      return column;
    } else if (rel instanceof SetOp) {
      return KeyTypes.areAlike(type(rel, column), type(rel.getInput(input), column)) ? column : -1;
    } else if (rel instanceof Aggregate aggregate) {
      int key = column < aggregate.getGroupCount() ? aggregate.getGroupSet().nth(column) : -1;
      return key >= 0 && aggregate.getGroupSets().stream().allMatch(set -> set.get(key)) ? key : -1;
    } else if (rel instanceof Window window) {
      return window.groups.stream().allMatch(group -> group.keys.get(column)) ? column : -1;
    }
    return rel instanceof Join join ? intoJoin(join, input == 0, column) : -1;
  }

  private static int intoJoin(Join join, boolean left, int column) {
    JoinRelType type = join.getJoinType();
    int leftWidth = join.getLeft().getRowType().getFieldCount();
    if (join instanceof AsofJoin
        || (column >= leftWidth && (!type.projectsRight() || type == JoinRelType.LEFT_MARK))) {
      return -1;
    }
    int source = column;
    if ((column < leftWidth) != left) {
      source =
          type == JoinRelType.INNER || type == JoinRelType.SEMI
              ? equalColumn(join, column, leftWidth)
              : -1;
    } else if (left ? type.generatesNullsOnLeft() : type.generatesNullsOnRight()) {
      return -1;
    }
    return left || source < 0 ? source : source - leftWidth;
  }

  /** A column of the other input that the join's condition makes equal to this one, or -1. */
  private static int equalColumn(Join join, int column, int leftWidth) {
    for (RexNode conjunct : RelOptUtil.conjunctions(join.getCondition())) {
      if (conjunct instanceof RexCall call
          && call.isA(SqlKind.EQUALS)
          && KeyTypes.areAlike(
              call.getOperands().get(0).getType(), call.getOperands().get(1).getType())) {
        int a = CastEffect.keyColumn(call.getOperands().get(0));
        int b = CastEffect.keyColumn(call.getOperands().get(1));
        int other = a == column ? b : b == column ? a : -1;
        if (other >= 0 && (other < leftWidth) != (column < leftWidth)) {
          return other;
        }
      }
    }
    return -1;
  }

  private static RelDataType type(RelNode rel, int column) {
    return rel.getRowType().getFieldList().get(column).getType();
  }
}
