package dev.sieve.optimizer.pushdown;

import dev.sieve.logical.JoinParts;
import dev.sieve.logical.Nodes;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexInputRef;

/** Follows a column down through joins, filters and projections that only pass it on. */
final class ColumnOrigins {
  private ColumnOrigins() {}

  /** Whether an outer join pads the column with NULLs, and could be an inner one without them. */
  static boolean isPadded(RelNode rel, int column) {
    if (rel instanceof Project project) {
      return project.getProjects().get(column) instanceof RexInputRef ref
          && isPadded(project.getInput(), ref.getIndex());
    }
    JoinParts join = JoinParts.of(rel);
    if (join == null) {
      return rel instanceof Filter filter && isPadded(filter.getInput(), column);
    }
    int width = Nodes.width(join.left());
    if (column < width) {
      return join.type().generatesNullsOnLeft() || isPadded(join.left(), column);
    }
    return join.type() != JoinRelType.LEFT_MARK
        && (join.type().generatesNullsOnRight() || isPadded(join.right(), column - width));
  }

  /** Whether the column comes straight from a table. */
  static boolean isStored(RelNode rel, int column) {
    if (rel instanceof Project project) {
      return project.getProjects().get(column) instanceof RexInputRef ref
          && isStored(project.getInput(), ref.getIndex());
    }
    JoinParts join = JoinParts.of(rel);
    if (join == null) {
      return rel instanceof TableScan
          || (rel instanceof Filter filter && isStored(filter.getInput(), column));
    }
    int width = Nodes.width(join.left());
    return column < width ? isStored(join.left(), column) : isStored(join.right(), column - width);
  }
}
