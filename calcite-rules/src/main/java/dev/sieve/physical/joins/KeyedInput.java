package dev.sieve.physical.joins;

import dev.sieve.codegen.Codegen;
import dev.sieve.codegen.expr.ExpressionCompiler;
import dev.sieve.runtime.join.JoinInput;
import dev.sieve.runtime.pipeline.FilterChannel;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.scan.ScanFilter;
import dev.sieve.runtime.spill.SpilledColumns;
import dev.sieve.runtime.vector.KeyType;
import dev.sieve.scalar.CastEffect;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** An input of a join, with a column added for each key that is not a column already. */
final class KeyedInput {
  private final RelNode input;
  private final List<RexNode> columns;
  private final List<JoinInput.Channel> channels = new ArrayList<>();
  private final List<ScanFilter> filters = new ArrayList<>();
  private ImmutableBitSet used;

  /** Starts with the fields that the join's consumer and its residual read. */
  KeyedInput(RelNode input, ImmutableBitSet used) {
    this.input = input;
    this.columns =
        new ArrayList<>(input.getCluster().getRexBuilder().identityProjects(input.getRowType()));
    this.used = used;
  }

  /** The column that holds a key. */
  int column(RexNode key) {
    int column = CastEffect.keyColumn(key);
    if (column < 0) {
      column = columns.size();
      columns.add(key);
    }
    used = used.set(column);
    return column;
  }

  /**
   * Lets the other input's keys filter this one's scans: each key that is a field here, and all
   * together.
   */
  void offerFilters(List<JoinCondition.Key> keys, boolean left) {
    List<Integer> fields =
        keys.stream().map(key -> CastEffect.keyColumn(left ? key.left() : key.right())).toList();
    for (int k = 0; k < keys.size(); k++) {
      if (fields.get(k) >= 0) {
        offer(List.of(k), List.of(fields.get(k)), isDescribable(keys.get(k)));
      }
    }
    if (keys.size() > 1 && !fields.contains(-1)) {
      offer(List.copyOf(ImmutableBitSet.range(keys.size()).asList()), fields, false);
    }
  }

  Operator implement(Codegen codegen) {
    Operator operator = codegen.input(input, ExpressionCompiler.inputsOf(columns, used), filters);
    return columns.size() > width()
        ? new ExpressionCompiler(codegen).project(operator, input.getRowType(), columns, used)
        : operator;
  }

  /**
   * Whether a filter, once {@link #implement implemented}, would spare this input more than the
   * join's lookups.
   */
  boolean gainsFromFilters() {
    return channels.stream().anyMatch(channel -> channel.channel().sparesWork());
  }

  JoinInput describe(Operator operator, int headStart) {
    SpilledColumns kept =
        new SpilledColumns(List.copyOf(used.asList()), input.getRowType().getFieldNames());
    return new JoinInput(
        operator,
        width(),
        kept,
        BuildSides.knownRows(input),
        headStart,
        JoinSources.of(input, used),
        List.copyOf(channels));
  }

  private int width() {
    return input.getRowType().getFieldCount();
  }

  private void offer(List<Integer> keys, List<Integer> fields, boolean describable) {
    FilterChannel channel = new FilterChannel();
    channels.add(new JoinInput.Channel(channel, keys, describable));
    filters.add(new ScanFilter(channel, fields));
  }

  /**
   * Whether the values that a build gives back are those that a literal of the other side's type
   * would have.
   */
  private static boolean isDescribable(JoinCondition.Key key) {
    return !(key.type() instanceof KeyType.Collated)
        && isPlain(key.left().getType())
        && isPlain(key.right().getType());
  }

  private static boolean isPlain(RelDataType type) {
    SqlTypeName name = type.getSqlTypeName();
    return SqlTypeName.INT_TYPES.contains(name)
        || SqlTypeName.APPROX_TYPES.contains(name)
        || name == SqlTypeName.UUID
        || name == SqlTypeName.DECIMAL
        || SqlTypeUtil.isCharacter(type)
        || name == SqlTypeName.DATE
        || name == SqlTypeName.TIME
        || name == SqlTypeName.TIMESTAMP;
  }
}
