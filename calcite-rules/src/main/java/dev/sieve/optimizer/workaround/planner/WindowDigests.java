package dev.sieve.optimizer.workaround.planner;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.Windows;
import dev.sieve.logical.context.Plans;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowExclusion;

/**
 * Tells apart the windows that differ only in DISTINCT, IGNORE NULLS or EXCLUDE. Each such call is
 * also partitioned by a constant of its own, which changes nothing but the digest.
 *
 * <p>The fault: a window node's digest leaves those out, so the planner takes two such nodes over
 * one input for the same.
 */
final class WindowDigests extends RexShuttle {
  private final RexBuilder rex;
  private final Map<RexOver, RexNode> marks = new HashMap<>();
  private int lastMark;

  private WindowDigests(RexBuilder rex) {
    this.rex = rex;
  }

  static RelNode distinguish(RelNode plan) {
    return new WindowDigests(Nodes.rex(plan)).mark(plan);
  }

  private RelNode mark(RelNode tree) {
    RelNode rel = Plans.mapInputs(tree, this::mark);
    marks.clear();
    return rel instanceof Project project && project.containsOver() ? rel.accept(this) : rel;
  }

  @Override
  public RexNode visitOver(RexOver over) {
    RexWindow window = over.getWindow();
    if (!over.isDistinct()
        && !over.ignoreNulls()
        && window.getExclude() == RexWindowExclusion.EXCLUDE_NO_OTHER) {
      return over;
    }
    RexNode mark = marks.computeIfAbsent(over, key -> rex.makeLiteral("window " + ++lastMark));
    return Windows.with(rex, over, over.type, Scalars.concat(window.partitionKeys, List.of(mark)));
  }
}
