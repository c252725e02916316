package dev.sieve.optimizer.workaround.planner;

import static java.util.Objects.requireNonNullElse;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.context.Orders;
import dev.sieve.logical.context.Plans;
import java.util.List;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCallBinding;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.validate.SqlMonotonicity;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.ImmutableIntList;
import org.jspecify.annotations.Nullable;

/** Finds the computed columns that Calcite may take for sorted, though they are not. */
final class FalseOrders {
  private FalseOrders() {}

  /**
   * Whether Calcite may credit a projection with a false order. It takes {@code -x} or {@code
   * CAST(x)} for sorted if {@code x} is any key of its input's order, and forgets where the NULLs
   * are.
   */
  static boolean mayBeClaimed(RelNode rel) {
    if (!(rel instanceof Project project)
        || !Plans.anyNode(project.getInput(), Orders::isOrdered)) {
      return false;
    }
    List<RelCollation> everyField =
        List.of(RelCollations.of(ImmutableIntList.identity(Nodes.width(project.getInput()))));
    List<RexNode> monotonic =
        project.getProjects().stream()
            .filter(column -> direction(column, everyField, project) != null)
            .toList();
    return !monotonic.isEmpty()
        && (monotonic.size() > 1 || !followsFirstKey(monotonic.get(0), project));
  }

  private static boolean followsFirstKey(RexNode column, Project project) {
    RelNode input = project.getInput();
    List<RelCollation> orders =
        requireNonNullElse(project.getCluster().getMetadataQuery().collations(input), List.of());
    RelFieldCollation.Direction claimed = direction(column, orders, project);
    return claimed != null
        && orders.stream()
            .filter(order -> !order.getKeys().isEmpty())
            .map(order -> order.getFieldCollations().get(0))
            .anyMatch(
                first ->
                    Scalars.inputs(column).equals(ImmutableBitSet.of(first.getFieldIndex()))
                        && claimed == direction(column, List.of(RelCollations.of(first)), project)
                        && (!Nodes.field(input, first.getFieldIndex()).getType().isNullable()
                            || first.nullDirection == claimed.defaultNullDirection()));
  }

  /** The direction in which Calcite takes a computed column to be sorted, or null. */
  private static RelFieldCollation.@Nullable Direction direction(
      RexNode column, List<RelCollation> orders, Project project) {
    if (!(column instanceof RexCall call)) {
      return null;
    }
    SqlMonotonicity monotonicity =
        call.op.getMonotonicity(
            RexCallBinding.create(project.getCluster().getTypeFactory(), call, orders));
    return monotonicity == SqlMonotonicity.NOT_MONOTONIC || monotonicity == SqlMonotonicity.CONSTANT
        ? null
        : RelFieldCollation.Direction.of(monotonicity);
  }
}
