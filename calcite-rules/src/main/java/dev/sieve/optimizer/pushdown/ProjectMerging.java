package dev.sieve.optimizer.pushdown;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.hint.RelHint;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexVisitorImpl;

/** Makes a projection, as one node with the projection beneath it where that is safe. */
final class ProjectMerging {
  private ProjectMerging() {}

  /** Projects the columns, unless the input has just these under the same names. */
  static RelNode project(
      RelNode input, List<RexNode> columns, RelDataType row, List<RelHint> hints) {
    if (input instanceof LogicalProject below && canMerge(columns, below)) {
      return project(
          below.getInput(),
          Scalars.substitute(Nodes.rex(input), columns, below.getProjects()),
          row,
          hints);
    }
    return hints.isEmpty()
            && RexUtil.isIdentity(columns, input.getRowType())
            && row.equals(input.getRowType())
        ? input
        : LogicalProject.create(input, hints, columns, row, Set.of());
  }

  /** Merging must compute nothing twice, and must not nest one window in another. */
  private static boolean canMerge(List<RexNode> columns, Project below) {
    if (!Nodes.isMovable(below) || !below.getHints().isEmpty()) {
      return false;
    }
    Multiset<Integer> uses = HashMultiset.create();
    new RexVisitorImpl<Boolean>(true) {
      @Override
      public Boolean visitInputRef(RexInputRef ref) {
        return uses.add(ref.getIndex());
      }
    }.visitEach(columns);
    int allowed = RexOver.containsOver(columns, null) ? 0 : 1;
    return uses.entrySet().stream()
        .allMatch(
            use ->
                use.getCount() <= allowed
                    || below.getProjects().get(use.getElement()) instanceof RexInputRef);
  }
}
