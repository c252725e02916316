package dev.sieve.physical.joins;

import dev.sieve.codegen.Consumers;
import dev.sieve.codegen.EarlyStop;
import dev.sieve.codegen.RemoteInput;
import dev.sieve.codegen.SieveRel;
import dev.sieve.logical.context.Plans;
import dev.sieve.runtime.join.InputTraits;
import dev.sieve.runtime.scan.rows.RowInput;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableInterpreter;
import org.apache.calcite.interpreter.BindableConvention;
import org.apache.calcite.jdbc.JavaRecordType;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.convert.Converter;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Works out, from the sources of a join's input, how freely the join may read it. */
public final class JoinSources {
  private JoinSources() {}

  /** {@code used} are the fields whose values the join would keep. */
  static InputTraits of(RelNode input, ImmutableBitSet used) {
    RowInput.Pace pace =
        EarlyStop.isStream(input)
            ? RowInput.Pace.STREAM
            : neverBlocks(input) ? RowInput.Pace.AT_HAND : RowInput.Pace.UNKNOWN;
    InputTraits.Location location =
        !Plans.anyNode(input, JoinSources::isRemote)
            ? InputTraits.Location.LOCAL
            : reopens(input) ? InputTraits.Location.REOPENABLE : InputTraits.Location.REMOTE;
    return new InputTraits(
        pace, location, isKeepable(input, used), SieveRel.isColumnar(input), isPlainScan(input));
  }

  /**
   * Whether some fields can be copied out of their rows, or come from no table that could change
   * them afterwards.
   */
  public static boolean isKeepable(RelNode input, ImmutableBitSet fields) {
    List<RelDataTypeField> all = input.getRowType().getFieldList();
    return fields.asList().stream()
            .allMatch(field -> field >= all.size() || canBeCopied(all.get(field).getType()))
        || !Plans.anyNode(
            input,
            node ->
                node.getInputs().isEmpty()
                    && !(node instanceof Values || isRemote(node) || SieveRel.isColumnar(node)));
  }

  private static boolean canBeCopied(@Nullable RelDataType type) {
    if (type == null) {
      return true;
    }
    return switch (type.getSqlTypeName()) {
      case ANY, OTHER, STRUCTURED, GEOMETRY, VARIANT -> false;
      case ROW ->
          !(type instanceof JavaRecordType)
              && type.isStruct()
              && type.getFieldList().stream().allMatch(field -> canBeCopied(field.getType()));
      default ->
          canBeCopied(type.getComponentType())
              && canBeCopied(type.getKeyType())
              && canBeCopied(type.getValueType());
    };
  }

  /**
   * A host's table may keep a query waiting for any row. A database's answer and an Arrow file come
   * to an end.
   */
  private static boolean neverBlocks(RelNode rel) {
    if (Consumers.hasRowsAtHand(rel) || isRemote(rel)) {
      return true;
    }
    return rel.getInputs().isEmpty()
        ? SieveRel.isColumnar(rel)
        : rel.getInputs().stream().allMatch(JoinSources::neverBlocks);
  }

  /** Any adapter with a convention of its own is taken to hold a connection. */
  private static boolean isRemote(RelNode rel) {
    return rel instanceof RemoteInput
        || (rel instanceof Converter
            && !(rel instanceof EnumerableInterpreter)
            && !(rel.getInput(0).getConvention() instanceof BindableConvention));
  }

  private static boolean reopens(RelNode rel) {
    return rel instanceof RemoteInput || (isRowByRow(rel) && reopens(rel.getInput(0)));
  }

  private static boolean isPlainScan(RelNode rel) {
    return rel instanceof TableScan || (isRowByRow(rel) && isPlainScan(rel.getInput(0)));
  }

  private static boolean isRowByRow(RelNode rel) {
    return rel instanceof Calc || rel instanceof Filter || rel instanceof Project;
  }
}
