package dev.sieve.physical;

import dev.sieve.codegen.Codegen;
import dev.sieve.codegen.Projections;
import dev.sieve.runtime.join.JoinInput;
import dev.sieve.runtime.pipeline.Operator;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** An input of a join, with a column added for each key that is not a column already. */
final class KeyedInput {
  private final RelNode input;
  private final List<RexNode> columns;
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
    int column = key instanceof RexInputRef ref ? ref.getIndex() : columns.size();
    if (column == columns.size()) {
      columns.add(key);
    }
    used = used.set(column);
    return column;
  }

  JoinInput implement(Codegen codegen) {
    int width = input.getRowType().getFieldCount();
    Operator operator = codegen.input(input, Projections.inputsOf(columns, used));
    if (columns.size() > width) {
      operator = Projections.implement(codegen, operator, input.getRowType(), columns, used);
    }
    return new JoinInput(operator, width, List.copyOf(used.asList()), BuildSides.knownRows(input));
  }
}
