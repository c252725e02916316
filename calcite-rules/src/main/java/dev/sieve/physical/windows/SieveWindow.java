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
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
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
import org.apache.calcite.rex.RexUtil;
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

  /** The twin of a window of any convention, over a physical input. It promises no order. */
  static SieveWindow over(Window window, RelNode input, Settings settings) {
    return new SieveWindow(
        input.getCluster().traitSetOf(EnumerableConvention.INSTANCE),
        input,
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
    WindowCalls compiler = new WindowCalls(input.getRowType(), columns, codegen);
    List<WindowPass.Call> calls = new ArrayList<>();
    List<ProjectOperator.Output> outputs = new ArrayList<>();
    IntStream.range(0, width)
        .forEach(column -> outputs.add(new ProjectOperator.Picked(column, null)));
    for (Group group : groups) {
      for (RexWinAggCall call : group.aggCalls) {
        if (needed.get(outputs.size())) {
          calls.add(compiler.compile(group, call, outputs.size()));
        }
        outputs.add(new ProjectOperator.Unused());
      }
    }
    List<WindowPass> passes = WindowPass.of(calls);
    ImmutableBitSet fields = needed.intersect(ImmutableBitSet.range(width));
    ImmutableBitSet read = reads(passes).union(fields);
    Operator rows =
        new ExpressionCompiler(codegen)
            .project(
                codegen.input(input, ExpressionCompiler.inputsOf(columns, read)),
                input.getRowType(),
                columns,
                read);
    ImmutableBitSet constant =
        ImmutableBitSet.of(
            read.asList().stream().filter(c -> RexUtil.isConstant(columns.get(c))).toList());
    int next = columns.size();
    for (int p = 0; p < passes.size(); p++) {
      ImmutableBitSet used =
          reads(passes.subList(p, passes.size()))
              .union(fields)
              .union(ImmutableBitSet.range(columns.size(), next));
      // A constant is stored only for a later pass.
      ImmutableBitSet later = reads(passes.subList(p + 1, passes.size()));
      ImmutableBitSet kept = used.except(constant.except(later));
      rows = passes.get(p).over(rows, this, kept, used.intersect(constant), next);
      for (WindowPass.Call call : passes.get(p).calls()) {
        outputs.set(call.field(), new ProjectOperator.Picked(next++, null));
      }
    }
    return new ProjectOperator(rows, List.copyOf(outputs), null, true);
  }

  private static ImmutableBitSet reads(List<WindowPass> passes) {
    return ImmutableBitSet.union(Lists.transform(passes, WindowPass::reads));
  }
}
