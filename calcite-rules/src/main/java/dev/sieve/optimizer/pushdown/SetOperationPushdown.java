package dev.sieve.optimizer.pushdown;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.scalar.CastEffect;
import dev.sieve.scalar.Fallibility;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Moves conditions into each branch of a set operation, and drops the branches of a union that they
 * leave empty.
 *
 * <pre>
 * Filter(kind = 'a' AND x = 1)
 *   UnionAll                        becomes   Project('a', x)
 *     Project('a', x) a                         Filter(x = 1) a
 *     Project('b', x) b
 * </pre>
 */
final class SetOperationPushdown {
  private SetOperationPushdown() {}

  /** {@code push} applies conditions to an input. */
  static RelNode push(
      SetOp operation, List<RexNode> conditions, BiFunction<RelNode, List<RexNode>, RelNode> push) {
    RexBuilder rex = Nodes.rex(operation);
    boolean union = operation instanceof Union;
    // INTERSECT and EXCEPT drop rows, so they can be guards.
    Split split =
        Split.of(
            conditions,
            c ->
                ((union && operation.all) || FilterPushdown.keepsGroupsWhole(c, operation))
                    && (union || Fallibility.of(c) == Fallibility.NONE)
                    && operation.getInputs().stream()
                        .allMatch(input -> hasSameValues(input, operation, Scalars.inputs(c))));
    List<RelNode> inputs = new ArrayList<>();
    for (RelNode input : operation.getInputs()) {
      RelNode pushed =
          push.apply(input, Scalars.substitute(rex, split.passing(), Nodes.fields(input)));
      if (!union || !FilterPushdown.isEmpty(pushed)) {
        inputs.add(pushed);
      }
    }
    RelNode result;
    if (inputs.equals(operation.getInputs())) {
      result = operation;
    } else if (inputs.isEmpty()) {
      return FilterPushdown.empty(operation);
    } else if (inputs.size() == operation.getInputs().size()) {
      result = operation.copy(operation.getTraitSet(), inputs);
    } else {
      // The branches that are gone may have widened the types.
      inputs.replaceAll(input -> Nodes.project(input, Nodes.fields(input), operation.getRowType()));
      RelNode only = inputs.get(0);
      result =
          inputs.size() > 1
              ? operation.copy(operation.getTraitSet(), inputs)
              : operation.all ? only : Nodes.aggregate(only, Nodes.width(only), List.of());
    }
    return Nodes.filter(result, split.staying());
  }

  /**
   * Whether casting some of a branch's columns to the operation's types is what the operation does.
   */
  private static boolean hasSameValues(RelNode branch, RelNode operation, ImmutableBitSet columns) {
    return columns.asList().stream()
        .allMatch(
            i -> {
              RelDataType own = Nodes.field(branch, i).getType();
              RelDataType common = Nodes.field(operation, i).getType();
              return (common.isNullable() || !own.isNullable())
                  && (SqlTypeUtil.equalSansNullability(own, common)
                      || CastEffect.of(own, common).keepsValues()
                      || (SqlTypeUtil.isDecimal(own) && SqlTypeUtil.isDecimal(common)));
            });
  }
}
