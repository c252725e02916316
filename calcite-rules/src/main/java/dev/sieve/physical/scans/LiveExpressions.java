package dev.sieve.physical.scans;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLambda;
import org.apache.calcite.rex.RexLocalRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * The part of a program that its condition and some of its outputs need. It is only renumbered,
 * because building it anew would simplify it, and might reorder its guards.
 */
final class LiveExpressions {
  private final RexProgram program;
  private final ImmutableBitSet outputs;
  private final int width;
  private final BitSet live = new BitSet();

  LiveExpressions(RexProgram program, ImmutableBitSet outputs) {
    this.program = program;
    this.outputs = outputs;
    this.width = program.getInputRowType().getFieldCount();
    RexShuttle marker =
        references(
            index -> {
              live.set(index);
              return index;
            });
    marker.apply(projects());
    marker.apply(program.getCondition());
    // An expression refers only to those before it.
    for (int i = live.length() - 1; i >= width; i = live.previousSetBit(i - 1)) {
      marker.apply(program.getExprList().get(i));
    }
    if (program.getExprList().stream().anyMatch(LiveExpressions::hasLambda)) {
      live.set(0, program.getExprCount());
    }
  }

  /** Calcite's visitors do not reliably find or renumber the columns in a lambda's body. */
  static boolean hasLambda(RexNode expression) {
    return expression instanceof RexLambda
        || (expression instanceof RexCall call
            && call.getOperands().stream().anyMatch(LiveExpressions::hasLambda));
  }

  ImmutableBitSet inputs() {
    return ImmutableBitSet.fromBitSet(live.get(0, width));
  }

  /** The program over an input that has only the {@code kept} fields, among them the inputs. */
  RexProgram over(RelDataType inputType, ImmutableBitSet kept, RelDataTypeFactory types) {
    int[] places = new int[program.getExprCount()];
    RexShuttle renumber = references(index -> places[index]);
    List<RexNode> expressions = new ArrayList<>();
    for (int i = 0; i < places.length; i++) {
      places[i] = expressions.size();
      if (i < width ? kept.get(i) : live.get(i)) {
        expressions.add(
            i < width
                ? RexInputRef.of(places[i], inputType)
                : renumber.apply(program.getExprList().get(i)));
      }
    }
    RelDataTypeFactory.Builder row = types.builder();
    outputs.forEachInt(output -> row.add(program.getOutputRowType().getFieldList().get(output)));
    return new RexProgram(
        inputType,
        expressions,
        renumber.apply(projects()),
        (RexLocalRef) renumber.apply(program.getCondition()),
        row.build());
  }

  private List<RexLocalRef> projects() {
    return outputs.asList().stream().map(program.getProjectList()::get).toList();
  }

  private static RexShuttle references(IntUnaryOperator replace) {
    return new RexShuttle() {
      @Override
      public RexNode visitLocalRef(RexLocalRef ref) {
        return new RexLocalRef(replace.applyAsInt(ref.getIndex()), ref.getType());
      }
    };
  }
}
