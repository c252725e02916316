package dev.sieve.optimizer.workaround.conversion;

import dev.sieve.logical.Nodes;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Refuses a select list whose columns may be numbered for the wrong input.
 *
 * <p>The fault: Calcite's converter merges a select list into the projection beneath it. If it then
 * finds a correlated sub-query, it puts the merged list back on top of that projection. The result
 * can be a valid plan of another query, so it can be suspected but not repaired.
 */
final class MergedProjects {
  private MergedProjects() {}

  static void refuse(RelNode plan) {
    if (Nodes.any(plan, MergedProjects::isSuspect)) {
      throw Bindings.refusal(
          "a select list with a correlated sub-query may read the wrong columns of the derived"
              + " table or view beneath it");
    }
  }

  private static boolean isSuspect(RelNode rel) {
    if (!(rel instanceof Project top && top.getInput() instanceof Project bottom)
        || top.getVariablesSet().isEmpty()
        || (top.containsOver() && bottom.containsOver())) {
      return false;
    }
    ImmutableBitSet read = RelOptUtil.InputFinder.bits(top.getProjects(), null);
    return RelOptUtil.InputFinder.bits(bottom.getProjects(), null).contains(read)
        && read.asList().stream().anyMatch(i -> !keepsInPlace(bottom, i))
        && !namesVouch(top, bottom);
  }

  /** Whether a column that has moved keeps its name, as it does in a plan from a RelBuilder. */
  private static boolean namesVouch(Project top, Project bottom) {
    return top.getNamedProjects().stream()
        .anyMatch(
            column ->
                column.left instanceof RexInputRef ref
                    && !keepsInPlace(bottom, ref.getIndex())
                    && bottom.getRowType().getFieldNames().indexOf(column.right) == ref.getIndex());
  }

  private static boolean keepsInPlace(Project project, int index) {
    return index < Nodes.width(project)
        && project.getProjects().get(index) instanceof RexInputRef ref
        && ref.getIndex() == index;
  }
}
