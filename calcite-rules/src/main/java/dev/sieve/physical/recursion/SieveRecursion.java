package dev.sieve.physical.recursion;

import static java.util.Objects.requireNonNull;

import dev.sieve.codegen.Codegen;
import dev.sieve.codegen.SieveRel;
import dev.sieve.logical.context.Plans;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.recursion.RecursionOperator;
import dev.sieve.runtime.spill.SpilledColumns;
import dev.sieve.runtime.vector.KeyType;
import dev.sieve.scalar.KeyTypes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableHashJoin;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.convert.ConverterRule;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A recursive union, whose step sees the rows of one round at a time. It is logical until
 * converted.
 */
final class SieveRecursion extends RepeatUnion implements SieveRel {
  private static final RelOptRule TO_ENUMERABLE =
      ConverterRule.Config.INSTANCE
          .withConversion(
              SieveRecursion.class,
              Convention.NONE,
              EnumerableConvention.INSTANCE,
              "SieveRecursionRule")
          .withRuleFactory(ToEnumerable::new)
          .toRule();

  SieveRecursion(
      RelTraitSet traits,
      RelNode seed,
      RelNode step,
      boolean all,
      int maxSteps,
      RelOptTable workTable) {
    super(seed.getCluster(), traits, seed, step, all, maxSteps, workTable);
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new SieveRecursion(
        traits, inputs.get(0), inputs.get(1), all, iterationLimit, requireNonNull(transientTable));
  }

  @Override
  public void register(RelOptPlanner planner) {
    planner.addRule(TO_ENUMERABLE);
  }

  @Override
  public Settings settings() {
    return WorkTable.of(transientTable).settings();
  }

  @Override
  public Operator implementBatches(Codegen codegen, ImmutableBitSet needed) {
    ImmutableBitSet fields = ImmutableBitSet.range(getRowType().getFieldCount());
    List<Optional<KeyType>> keys =
        getRowType().getFieldList().stream()
            .map(field -> Optional.ofNullable(KeyTypes.ofGroup(field.getType(), isColumnar())))
            .toList();
    return new RecursionOperator(
        getId(),
        codegen.input(getSeedRel(), fields),
        codegen.input(getIterativeRel(), fields),
        WorkTable.of(transientTable).operator(),
        new SpilledColumns(List.copyOf(fields.asList()), getRowType().getFieldNames()),
        all ? null : keys,
        iterationLimit,
        joinsOfLinearStep());
  }

  /**
   * For each join between the step's top and the work table, whether the table is on its left. Null
   * unless the step makes its rows from each row of the work table alone.
   */
  private @Nullable Map<Integer, Boolean> joinsOfLinearStep() {
    Map<Integer, Boolean> joins = new HashMap<>();
    RelNode rel = getIterativeRel();
    while (rel instanceof SieveRel && !isWorkTable(rel)) {
      if (rel instanceof Calc || rel instanceof Filter) {
        rel = rel.getInput(0);
      } else if (rel instanceof EnumerableHashJoin join) {
        boolean onLeft = Plans.anyNode(join.getLeft(), this::isWorkTable);
        JoinRelType type = join.getJoinType();
        if (onLeft
            ? type.generatesNullsOnLeft() || Plans.anyNode(join.getRight(), this::isWorkTable)
            : type != JoinRelType.INNER && type != JoinRelType.RIGHT) {
          return null;
        }
        joins.put(join.getId(), onLeft);
        rel = onLeft ? join.getLeft() : join.getRight();
      } else {
        return null;
      }
    }
    return isWorkTable(rel) ? Map.copyOf(joins) : null;
  }

  private boolean isWorkTable(RelNode rel) {
    return rel instanceof WorkTableScan
        && WorkTable.of(rel.getTable()) == WorkTable.of(transientTable);
  }

  private static final class ToEnumerable extends ConverterRule {
    ToEnumerable(Config config) {
      super(config);
    }

    @Override
    public RelNode convert(RelNode rel) {
      RelTraitSet traits = rel.getCluster().traitSetOf(EnumerableConvention.INSTANCE);
      return rel.copy(
          traits, rel.getInputs().stream().map(input -> convert(input, traits)).toList());
    }
  }
}
