package dev.sieve.physical;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.sieve.codegen.Codegen;
import dev.sieve.codegen.KeyTypes;
import dev.sieve.codegen.SieveRel;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.aggregate.AggregateOperator;
import dev.sieve.runtime.pipeline.Operator;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptCost;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.schema.TransientTable;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.fun.SqlMinMaxAggFunction;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlUserDefinedAggFunction;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** COUNT, SUM, MIN and MAX without GROUP BY, on batches: no row is made for any input row. */
public final class SieveAggregate extends Aggregate implements SieveRel {
  private final Settings settings;

  public SieveAggregate(
      RelTraitSet traits, RelNode input, List<AggregateCall> calls, Settings settings) {
    super(input.getCluster(), traits, List.of(), input, ImmutableBitSet.of(), null, calls);
    this.settings = settings;
  }

  /** Whether this node can stand in for an aggregate. */
  public static boolean supports(Aggregate aggregate) {
    return aggregate.getGroupCount() == 0
        && aggregate.getGroupSets().size() == 1
        && aggregate.getAggCallList().stream()
            .allMatch(call -> supports(call, aggregate.getInput()));
  }

  @Override
  public SieveAggregate copy(
      RelTraitSet traits,
      RelNode newInput,
      ImmutableBitSet groupSet,
      @Nullable List<ImmutableBitSet> groupSets,
      List<AggregateCall> calls) {
    checkArgument(groupSet.isEmpty(), "SieveAggregate does not group");
    return new SieveAggregate(traits, newInput, calls, settings);
  }

  @Override
  public Settings settings() {
    return settings;
  }

  @Override
  public boolean isColumnar() {
    return false;
  }

  @Override
  public @Nullable RelOptCost computeSelfCost(RelOptPlanner planner, RelMetadataQuery mq) {
    RelOptCost stock = super.computeSelfCost(planner, mq);
    return stock == null ? null : stock.multiplyBy(0.5);
  }

  @Override
  public Operator implementBatches(Codegen codegen, ImmutableBitSet needed) {
    ImmutableBitSet columns =
        ImmutableBitSet.of(aggCalls.stream().flatMap(call -> call.getArgList().stream()).toList());
    List<AggregateOperator.Call> calls = new ArrayList<>();
    for (AggregateCall call : aggCalls) {
      int input = call.getArgList().isEmpty() ? -1 : columns.indexOf(call.getArgList().get(0));
      calls.add(
          new AggregateOperator.Call(
              requireNonNull(kind(call)),
              input,
              KeyTypes.boxing(call.getType(), codegen.typeFactory())));
    }
    return new AggregateOperator(
        codegen.input(getInput(), columns),
        columns.asList().stream().map(this::input).toList(),
        List.copyOf(calls),
        isRecursive(this) ? null : codegen.cell());
  }

  /**
   * Whether a node reads the rows of a recursive query, which differ from one round to the next.
   */
  private static boolean isRecursive(RelNode rel) {
    RelOptTable table = rel.getTable();
    return (table != null && table.unwrap(TransientTable.class) != null)
        || rel.getInputs().stream().anyMatch(SieveAggregate::isRecursive);
  }

  private AggregateOperator.Input input(int column) {
    List<AggregateCall> valued =
        aggCalls.stream()
            .filter(
                call ->
                    call.getArgList().contains(column)
                        && kind(call) != AggregateOperator.Kind.COUNT)
            .toList();
    AggregateOperator.Reading reading = AggregateOperator.Reading.NULLS;
    if (!valued.isEmpty()) {
      reading =
          isDouble(valued.get(0).getType())
              ? AggregateOperator.Reading.DOUBLES
              : AggregateOperator.Reading.INTEGERS;
    }
    boolean extremes =
        valued.stream().anyMatch(call -> call.getAggregation() instanceof SqlMinMaxAggFunction);
    return new AggregateOperator.Input(column, reading, extremes);
  }

  private static boolean supports(AggregateCall call, RelNode input) {
    AggregateOperator.Kind kind = kind(call);
    if (kind == null
        || call.isDistinct()
        || call.hasFilter()
        || call.distinctKeys != null
        || call.getArgList().size() > 1) {
      return false;
    }
    if (kind == AggregateOperator.Kind.COUNT_ROWS || kind == AggregateOperator.Kind.COUNT) {
      return call.getType().getSqlTypeName() == SqlTypeName.BIGINT;
    }
    RelDataType argument =
        input.getRowType().getFieldList().get(call.getArgList().get(0)).getType();
    if (isDouble(argument)) {
      return isDouble(call.getType())
          && (kind == AggregateOperator.Kind.SUM || kind == AggregateOperator.Kind.SUM_OR_ZERO);
    }
    SqlTypeName result = call.getType().getSqlTypeName();
    return SqlTypeName.INT_TYPES.contains(argument.getSqlTypeName())
        && (result == SqlTypeName.INTEGER || result == SqlTypeName.BIGINT);
  }

  private static AggregateOperator.@Nullable Kind kind(AggregateCall call) {
    SqlAggFunction function = call.getAggregation();
    if (function instanceof SqlUserDefinedAggFunction) {
      return null;
    }
    return switch (function.getKind()) {
      case COUNT ->
          call.getArgList().isEmpty()
              ? AggregateOperator.Kind.COUNT_ROWS
              : AggregateOperator.Kind.COUNT;
      case SUM -> AggregateOperator.Kind.SUM;
      case SUM0 -> AggregateOperator.Kind.SUM_OR_ZERO;
      case MIN -> AggregateOperator.Kind.MIN;
      case MAX -> AggregateOperator.Kind.MAX;
      default -> null;
    };
  }

  private static boolean isDouble(RelDataType type) {
    return type.getSqlTypeName() == SqlTypeName.DOUBLE
        || type.getSqlTypeName() == SqlTypeName.FLOAT;
  }
}
