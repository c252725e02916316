package dev.sieve.rule;

import dev.sieve.SieveConfig;
import dev.sieve.arrow.SieveArrowScan;
import dev.sieve.rel.codegen.SieveRel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLambda;
import org.apache.calcite.rex.RexLocalRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;
import org.apache.calcite.util.mapping.Mappings;

/**
 * Narrows an Arrow scan to the columns that a Calc or an aggregate, and any filters between them,
 * use. The plan then shows what is read, and one of Calcite's aggregates gets no wider rows than it
 * needs.
 *
 * <pre>
 * Aggregate(group=[{2}])            Aggregate(group=[{0}])
 *   SieveArrowScan([a, b, c])   =>    SieveArrowScan([c])
 * </pre>
 */
final class ArrowColumnsRule extends RelRule<RuleConfig> {
  private ArrowColumnsRule(RuleConfig config) {
    super(config);
  }

  static RelOptRule of(SieveConfig sieve) {
    return RuleConfig.matching(
            EnumerableRel.class, "SieveArrowColumnsRule", sieve, ArrowColumnsRule::new)
        .toRule();
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    RelNode top = call.rel(0);
    if (!(top instanceof Calc || top instanceof Aggregate)) {
      return;
    }
    Deque<Filter> filters = new ArrayDeque<>();
    RelNode input = top.getInput(0).stripped();
    while (input instanceof Filter filter
        && input instanceof SieveRel
        && !filters.contains(filter)) {
      filters.push(filter);
      input = filter.getInput().stripped();
    }
    if (input instanceof SieveArrowScan scan) {
      List<RexNode> conditions = filters.stream().map(Filter::getCondition).toList();
      ImmutableBitSet used = inputsOf(top).union(RelOptUtil.InputFinder.bits(conditions, null));
      int width = scan.getRowType().getFieldCount();
      if (used.cardinality() < width && !hasLambda(conditions)) {
        Mappings.TargetMapping mapping = Mappings.target(used.asList(), width);
        RelNode narrow = scan.keeping(used);
        for (Filter filter : filters) {
          narrow =
              filter.copy(
                  filter.getTraitSet(), narrow, RexUtil.apply(mapping, filter.getCondition()));
        }
        call.transformTo(
            top instanceof Calc calc
                ? over(calc, narrow, mapping)
                : over((Aggregate) top, narrow, mapping));
      }
    }
  }

  private static ImmutableBitSet inputsOf(RelNode top) {
    if (top instanceof Aggregate aggregate) {
      return ImmutableBitSet.of(RelOptUtil.getAllFields(aggregate));
    }
    RexProgram program = ((Calc) top).getProgram();
    int width = program.getInputRowType().getFieldCount();
    if (hasLambda(program.getExprList())) {
      return ImmutableBitSet.range(width);
    }
    int[] references = program.getReferenceCounts();
    return ImmutableBitSet.of(IntStream.range(0, width).filter(i -> references[i] > 0).toArray());
  }

  /** Calcite's visitors do not look for columns in a lambda's body. */
  private static boolean hasLambda(List<RexNode> expressions) {
    return expressions.stream()
        .anyMatch(
            e -> e instanceof RexLambda || (e instanceof RexCall call && hasLambda(call.operands)));
  }

  private static RelNode over(Aggregate aggregate, RelNode input, Mappings.TargetMapping mapping) {
    return aggregate.copy(
        aggregate.getTraitSet(),
        input,
        aggregate.getGroupSet().permute(mapping),
        aggregate.getGroupSets().stream().map(set -> set.permute(mapping)).toList(),
        aggregate.getAggCallList().stream().map(call -> call.transform(mapping)).toList());
  }

  /** Renumbers the program. Building it anew would simplify it, and might reorder its guards. */
  private static RelNode over(Calc calc, RelNode input, Mappings.TargetMapping mapping) {
    RexProgram old = calc.getProgram();
    int width = mapping.getSourceCount();
    int dropped = width - mapping.getTargetCount();
    RexShuttle renumber =
        new RexShuttle() {
          @Override
          public RexNode visitLocalRef(RexLocalRef ref) {
            int index = ref.getIndex();
            return new RexLocalRef(
                index < width ? mapping.getTarget(index) : index - dropped, ref.getType());
          }
        };
    List<RexNode> expressions =
        new ArrayList<>(calc.getCluster().getRexBuilder().identityProjects(input.getRowType()));
    expressions.addAll(renumber.apply(Util.skip(old.getExprList(), width)));
    RexProgram program =
        new RexProgram(
            input.getRowType(),
            expressions,
            renumber.apply(old.getProjectList()),
            (RexLocalRef) renumber.apply(old.getCondition()),
            old.getOutputRowType());
    return program.isTrivial() && input.getRowType().equals(calc.getRowType())
        ? input
        : calc.copy(calc.getTraitSet(), input, program);
  }
}
