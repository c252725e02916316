package dev.sieve.remote;

import com.google.common.collect.ImmutableSet;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.OuterRow;
import dev.sieve.logical.Scalars;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;

/**
 * One expression of a {@link PredicateSink} on its way down. Each method returns null if it reaches
 * no database.
 */
final class PredicateDescent {
  private final Databases databases;

  /** The row of the node that the expression comes from. */
  private final OuterRow ownRow;

  private final RexNode expression;
  private final List<Integer> fields;
  private final boolean asFilter;

  PredicateDescent(
      Databases databases,
      OuterRow ownRow,
      RexNode expression,
      List<Integer> fields,
      boolean asFilter) {
    this.databases = databases;
    this.ownRow = ownRow;
    this.expression = expression;
    this.fields = fields;
    this.asFilter = asFilter;
  }

  /**
   * The node filtered by the expression, or with it as a last column.
   *
   * @param place where the node has each field that the expression reads
   */
  @Nullable RelNode into(RelNode rel, IntUnaryOperator place) {
    RelNode deeper = null;
    if (rel instanceof LogicalFilter) {
      RelNode below = into(rel.getInput(0), place);
      deeper = below == null ? null : rel.copy(rel.getTraitSet(), List.of(below));
    } else if (rel instanceof LogicalProject project && !project.containsOver()) {
      deeper = through(project, place);
    } else if (rel instanceof LogicalJoin join
        && join.getVariablesSet().isEmpty()
        && join.getJoinType().projectsRight()) {
      deeper = through(join, place);
    }
    return deeper != null || databases.of(rel) == null ? deeper : onTop(rel, place);
  }

  private @Nullable RelNode through(Project project, IntUnaryOperator place) {
    IntUnaryOperator source =
        field ->
            project.getProjects().get(place.applyAsInt(field)) instanceof RexInputRef ref
                ? ref.getIndex()
                : -1;
    RelNode below =
        fields.stream().anyMatch(field -> source.applyAsInt(field) < 0)
            ? null
            : into(project.getInput(), source);
    if (below == null || asFilter) {
      return below == null ? null : project.copy(project.getTraitSet(), List.of(below));
    }
    List<@Nullable String> names = new ArrayList<>(project.getRowType().getFieldNames());
    names.add(null);
    return LogicalProject.create(
        below,
        project.getHints(),
        Scalars.concat(project.getProjects(), Nodes.lastFields(below, 1)),
        names,
        project.getVariablesSet());
  }

  private @Nullable RelNode through(Join join, IntUnaryOperator place) {
    int width = Nodes.width(join.getLeft());
    RelNode left = join.getLeft();
    RelNode right = join.getRight();
    if (fields.stream().allMatch(field -> place.applyAsInt(field) < width)) {
      left = join.getJoinType().generatesNullsOnLeft() ? null : into(left, place);
    } else {
      boolean onRight = fields.stream().allMatch(field -> place.applyAsInt(field) >= width);
      right =
          !onRight || join.getJoinType().generatesNullsOnRight()
              ? null
              : into(right, field -> place.applyAsInt(field) - width);
    }
    if (left == null || right == null) {
      return null;
    }
    int added = Nodes.width(left) - width;
    RelNode joined =
        join.copy(
            join.getTraitSet(),
            RexUtil.shift(join.getCondition(), width, added),
            left,
            right,
            join.getJoinType(),
            join.isSemiJoinDone());
    if (added == 0) {
      return joined;
    }
    List<RexNode> columns = Nodes.fields(joined);
    columns.add(columns.remove(width));
    return Nodes.project(joined, columns);
  }

  private @Nullable RelNode onTop(RelNode rel, IntUnaryOperator place) {
    OuterRow row = OuterRow.of(rel.getCluster(), Set.of());
    List<RexNode> accesses = row.accesses(rel);
    RexNode moved =
        ownRow
            .replace(expression, field -> accesses.get(place.applyAsInt(field)))
            .accept(
                new RexShuttle() {
                  @Override
                  public RexNode visitInputRef(RexInputRef ref) {
                    return Scalars.fit(
                        row.rex(),
                        Nodes.field(rel, place.applyAsInt(ref.getIndex())),
                        ref.getType());
                  }
                });
    ImmutableSet<CorrelationId> ids = row.idsUsedBy(List.of(moved));
    RelNode result =
        asFilter
            ? Nodes.filter(rel, List.of(moved), ids)
            : LogicalProject.create(
                rel,
                List.of(),
                Scalars.concat(Nodes.fields(rel), List.of(moved)),
                (List<String>) null,
                ids);
    return databases.sendable(result) == null ? null : result;
  }
}
