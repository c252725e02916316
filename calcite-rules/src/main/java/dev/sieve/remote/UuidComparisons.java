package dev.sieve.remote;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.context.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.adapter.jdbc.JdbcTableScan;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Lets a remote UUID be joined to local text that is not always one. Calcite casts the text, and
 * would fail on the first that is no UUID, where the condition only needs it to match nothing.
 */
final class UuidComparisons {
  private UuidComparisons() {}

  static RelNode rewrite(RelNode plan, Databases databases) {
    return databases.of(plan) == null && Nodes.any(plan, UuidComparisons::hasRemoteUuid)
        ? visit(plan)
        : plan;
  }

  private static boolean hasRemoteUuid(RelNode rel) {
    return rel instanceof JdbcTableScan
        && rel.getRowType().getFieldList().stream()
            .anyMatch(field -> field.getType().getSqlTypeName() == SqlTypeName.UUID);
  }

  private static RelNode visit(RelNode rel) {
    return visit(rel, ImmutableBitSet.range(Nodes.width(rel)));
  }

  /** {@code read} are the fields that the node's consumer reads. */
  private static RelNode visit(RelNode given, ImmutableBitSet read) {
    UnaryOperator<RelNode> below =
        given instanceof Project project && project.getVariablesSet().isEmpty()
            ? input -> visit(input, RelOptUtil.InputFinder.bits(project.getProjects(), null))
            : UuidComparisons::visit;
    RelNode rel = Nodes.mapSubQueries(Plans.mapInputs(given, below), UuidComparisons::visit);
    if (rel instanceof Filter filter) {
      return filter.copy(
          rel.getTraitSet(), filter.getInput(), condition(filter.getCondition(), Nodes.rex(rel)));
    }
    if (!(rel instanceof Join join)) {
      return rel;
    }
    // The converter has moved the casts of a join's keys into its inputs.
    ImmutableBitSet keys = Scalars.inputs(join.getCondition()).except(read);
    for (RexNode term : RelOptUtil.conjunctions(join.getCondition())) {
      keys = term.isA(SqlKind.EQUALS) ? keys : keys.except(Scalars.inputs(term));
    }
    int width = Nodes.width(join.getLeft());
    return join.copy(
        rel.getTraitSet(),
        condition(join.getCondition(), Nodes.rex(rel)),
        columns(join.getLeft(), keys),
        columns(join.getRight(), keys.except(ImmutableBitSet.range(width)).shift(-width)),
        join.getJoinType(),
        join.isSemiJoinDone());
  }

  /** Rewrites a condition of which only TRUE matters. */
  private static RexNode condition(RexNode node, RexBuilder rex) {
    if (node instanceof RexSubQuery in && in.isA(SqlKind.IN)) {
      return in.clone(in.getType(), in.operands.stream().map(key -> lenient(key, rex)).toList())
          .clone(columns(in.rel, ImmutableBitSet.range(Nodes.width(in.rel))));
    } else if (node.isA(SqlKind.EQUALS) || node.isA(SqlKind.AND) || node.isA(SqlKind.OR)) {
      RexCall call = (RexCall) node;
      return call.clone(
          call.getType(),
          call.operands.stream()
              .map(o -> call.isA(SqlKind.EQUALS) ? lenient(o, rex) : condition(o, rex))
              .toList());
    }
    return node;
  }

  private static RelNode columns(RelNode rel, ImmutableBitSet keys) {
    if (!(rel instanceof Project project)) {
      return rel;
    }
    List<RexNode> columns = new ArrayList<>();
    project
        .getProjects()
        .forEach(
            column ->
                columns.add(keys.get(columns.size()) ? lenient(column, Nodes.rex(rel)) : column));
    return project.copy(rel.getTraitSet(), project.getInput(), columns, rel.getRowType());
  }

  private static RexNode lenient(RexNode node, RexBuilder rex) {
    return node instanceof RexCall cast
            && cast.isA(SqlKind.CAST)
            && cast.getType().getSqlTypeName() == SqlTypeName.UUID
            && SqlTypeUtil.isCharacter(cast.operands.get(0).getType())
            && RexUtil.isReferenceOrAccess(cast.operands.get(0), true)
        ? rex.makeCall(cast.getType(), MixedValues.AS_UUID, cast.operands)
        : node;
  }
}
