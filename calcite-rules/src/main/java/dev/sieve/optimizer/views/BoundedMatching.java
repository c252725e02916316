package dev.sieve.optimizer.views;

import dev.sieve.logical.Nodes;
import dev.sieve.scalar.CastEffect;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptMaterialization;
import org.apache.calcite.plan.RelOptMaterializations;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.SubstitutionVisitor;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.mutable.MutableAggregate;
import org.apache.calcite.rel.mutable.MutableCalc;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Pair;
import org.apache.calcite.util.Util;
import org.apache.calcite.util.mapping.Mappings;
import org.jspecify.annotations.Nullable;

/**
 * Calcite's matching of a plan with views by their shape, cut short where it would go wrong.
 *
 * <p>The faults: it rewrites some aggregates that a view cannot serve, such as an average, again
 * and again. And it may take a view's groups for a statement's, or its condition for a wider one,
 * where they are not. This class is a visitor only to see the types of that one's rules.
 */
abstract class BoundedMatching extends SubstitutionVisitor {
  /** A match that ends looks at each pair of aggregates about once for each node that it moves. */
  private static final int STEPS_PER_NODE = 8;

  BoundedMatching(RelNode target, RelNode query) {
    super(target, query);
  }

  /** The plans that use some of the views, or null if Calcite would search for ever, or err. */
  static @Nullable List<RelNode> uses(RelNode plan, List<RelOptMaterialization> views) {
    List<UnifyRule> rules = new ArrayList<>(DEFAULT_RULES);
    rules.add(0, new ConditionGuard());
    rules.add(0, new GroupGuard(STEPS_PER_NODE * views.size() * size(plan)));
    try {
      return Pair.left(RelOptMaterializations.useMaterializedViews(plan, views, rules));
    } catch (Util.FoundOne faulty) {
      return null;
    }
  }

  static boolean hasMisreadCondition(RelNode rel) {
    return (rel instanceof Filter || rel instanceof Join)
        && Nodes.expressions(rel).stream().anyMatch(condition -> isMisread(condition, true));
  }

  /**
   * To see whether a condition implies a view's, Calcite takes each comparison in it to hold, even
   * beneath IS NOT TRUE or in a CASE, and looks through any cast.
   */
  private static boolean isMisread(RexNode node, boolean mustHold) {
    if (!(node instanceof RexCall call)) {
      return false;
    }
    boolean junction = call.isA(SqlKind.AND) || call.isA(SqlKind.OR);
    return (!mustHold && SqlTypeUtil.isBoolean(call.getType()))
        || (CastEffect.bareValue(call).isA(SqlKind.CAST) && !RexUtil.isConstant(call))
        || call.operands.stream().anyMatch(operand -> isMisread(operand, mustHold && junction));
  }

  private static int size(RelNode rel) {
    return 1 + rel.getInputs().stream().mapToInt(BoundedMatching::size).sum();
  }

  /**
   * Calcite groups no more if both have the same keys, or if a condition seems to fix the others.
   * It then drops the condition for a function that the view lacks, takes {@code x + y = 3} to fix
   * both, and loses the total of no rows.
   */
  private static boolean mistakesGroups(MutableAggregate written, MutableAggregate view) {
    MutableAggregate query = written;
    Set<RexNode> fixed = Set.of();
    if (query.getInput() instanceof MutableCalc calc && calc.getInput().equals(view.getInput())) {
      Pair<RexNode, List<RexNode>> parts = explainCalc(calc);
      Mappings.TargetMapping columns =
          Project.getMapping(calc.getInput().rowType.getFieldCount(), parts.right);
      if (columns == null) {
        return false;
      }
      query = permute(query, calc.getInput(), columns.inverse());
      fixed =
          RexUtil.predicateConstants(
                  RexNode.class, calc.cluster.getRexBuilder(), RelOptUtil.conjunctions(parts.left))
              .keySet();
    } else if (!query.getInput().equals(view.getInput())) {
      return false;
    }
    boolean hasAllFunctions = view.aggCalls.containsAll(query.aggCalls);
    return query.groupSets.equals(view.groupSets)
        ? !hasAllFunctions
        : !fixed.isEmpty()
            && !(hasAllFunctions
                && !query.groupSet.isEmpty()
                && fixed.stream().allMatch(RexInputRef.class::isInstance));
  }

  /** Calcite asks what a condition implies only if it cannot find the view's among its parts. */
  private static final class ConditionGuard extends AbstractUnifyRule {
    ConditionGuard() {
      super(operand(MutableCalc.class, query(0)), operand(MutableCalc.class, target(0)), 1);
    }

    @Override
    protected @Nullable UnifyResult apply(UnifyRuleCall call) {
      RexNode condition = explainCalc((MutableCalc) call.query).left;
      RexNode ofView = explainCalc((MutableCalc) call.target).left;
      if (!ofView.isAlwaysTrue()
          && isMisread(condition, true)
          && splitFilter(call.getSimplify(), condition, ofView) == null) {
        throw Util.FoundOne.NULL;
      }
      return null;
    }
  }

  private static final class GroupGuard extends AbstractUnifyRule {
    private int steps;

    GroupGuard(int steps) {
      super(any(MutableAggregate.class), any(MutableAggregate.class), 0);
      this.steps = steps;
    }

    @Override
    protected @Nullable UnifyResult apply(UnifyRuleCall call) {
      if (--steps < 0
          || mistakesGroups((MutableAggregate) call.query, (MutableAggregate) call.target)) {
        throw Util.FoundOne.NULL;
      }
      return null;
    }
  }
}
