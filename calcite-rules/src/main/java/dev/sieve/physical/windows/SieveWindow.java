package dev.sieve.physical.windows;

import com.google.common.collect.Lists;
import dev.sieve.codegen.Codegen;
import dev.sieve.codegen.SieveRel;
import dev.sieve.codegen.expr.ExpressionCompiler;
import dev.sieve.physical.aggregates.GroupKeys;
import dev.sieve.physical.aggregates.SieveAggregate;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.expr.ProjectOperator;
import dev.sieve.runtime.pipeline.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptCost;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Window;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Window functions on batches, with every kind of frame. */
public final class SieveWindow extends Window implements SieveRel {

  private final Settings settings;

  private SieveWindow(
      RelTraitSet traits,
      RelNode input,
      List<RexLiteral> constants,
      RelDataType rowType,
      List<Group> groups,
      Settings settings) {
    super(input.getCluster(), traits, List.of(), input, constants, rowType, groups);
    this.settings = settings;
  }

  /** The twin of an Enumerable window. */
  public static SieveWindow replacing(Window window, Settings settings) {
    return new SieveWindow(
        window.getTraitSet(),
        window.getInput(),
        window.constants,
        window.getRowType(),
        window.groups,
        settings);
  }

  /** Why a window stays Calcite's, or null if it need not. */
  public static @Nullable String reasonToDecline(Window window) {
    List<RelDataType> fields =
        new ArrayList<>(RelOptUtil.getFieldTypeList(window.getInput().getRowType()));
    window.constants.forEach(constant -> fields.add(constant.getType()));
    return window.groups.stream()
        .flatMap(
            group ->
                Stream.concat(
                    Stream.of(GroupKeys.reasonToDecline(Util.select(fields, group.keys.asList()))),
                    group.aggCalls.stream().map(WindowCalls::reasonToDecline)))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  @Override
  public SieveWindow copy(RelTraitSet traits, List<RelNode> inputs) {
    return new SieveWindow(traits, sole(inputs), constants, getRowType(), groups, settings);
  }

  @Override
  public SieveWindow copy(List<RexLiteral> newConstants) {
    return new SieveWindow(traitSet, input, newConstants, getRowType(), groups, settings);
  }

  @Override
  public Settings settings() {
    return settings;
  }

  @Override
  public @Nullable RelOptCost computeSelfCost(RelOptPlanner planner, RelMetadataQuery mq) {
    RelOptCost stock = super.computeSelfCost(planner, mq);
    return stock == null ? null : stock.multiplyBy(SieveAggregate.COST_SHARE);
  }

  /**
   * The first operator's input has the fields, the constants, and then the arguments that need a
   * cast.
   */
  @Override
  public Operator implementBatches(Codegen codegen, ImmutableBitSet needed) {
    int width = input.getRowType().getFieldCount();
    List<RexNode> columns =
        new ArrayList<>(getCluster().getRexBuilder().identityProjects(input.getRowType()));
    columns.addAll(constants);
    List<GroupCompiler> compilers = new ArrayList<>();
    int field = width;
    for (Group group : groups) {
      ImmutableBitSet calls =
          needed.intersect(ImmutableBitSet.range(field, field + group.aggCalls.size()));
      field += group.aggCalls.size();
      compilers.add(
          new GroupCompiler(
              this, group, calls.shift(group.aggCalls.size() - field), columns, codegen));
    }
    ImmutableBitSet read =
        ImmutableBitSet.union(Lists.transform(compilers, GroupCompiler::reads))
            .union(needed.intersect(ImmutableBitSet.range(width)));
    Operator rows =
        new ExpressionCompiler(codegen)
            .project(
                codegen.input(input, ExpressionCompiler.inputsOf(columns, read)),
                input.getRowType(),
                columns,
                read);
    List<ProjectOperator.Output> outputs = new ArrayList<>();
    IntStream.range(0, width)
        .forEach(column -> outputs.add(new ProjectOperator.Picked(column, null)));
    int next = columns.size();
    for (GroupCompiler compiler : compilers) {
      rows = compiler.over(rows, read.union(ImmutableBitSet.range(columns.size(), next)), next);
      for (int call = 0; call < compiler.group().aggCalls.size(); call++) {
        outputs.add(
            needed.get(outputs.size())
                ? new ProjectOperator.Picked(next++, null)
                : new ProjectOperator.Unused());
      }
    }
    return new ProjectOperator(rows, List.copyOf(outputs), null, true);
  }
}
