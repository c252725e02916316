package dev.sieve.codegen;

import dev.sieve.runtime.Settings;
import dev.sieve.runtime.pipeline.Operator;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.util.ImmutableBitSet;

/** A node that runs on batches. Adjacent ones pass them on, and only the topmost makes rows. */
public interface SieveRel extends EnumerableRel {
  Settings settings();

  /**
   * Returns the operator for this node. Its batches have a column for each field.
   *
   * @param needed the fields that the consumer reads; the others may be {@code Column.NULL}
   */
  Operator implementBatches(Codegen codegen, ImmutableBitSet needed);

  /**
   * Whether some of this node's columns come from a columnar scan, and so hold strings as bytes.
   */
  default boolean isColumnar() {
    return getInputs().stream().anyMatch(SieveRel::isColumnar);
  }

  /** Whether a node is one of Sieve's, and {@link #isColumnar() columnar}. */
  static boolean isColumnar(RelNode rel) {
    return rel.stripped() instanceof SieveRel sieve && sieve.isColumnar();
  }

  @Override
  default Result implement(EnumerableRelImplementor implementor, Prefer pref) {
    Codegen codegen = new Codegen(implementor, this);
    Operator operator = codegen.input(this, ImmutableBitSet.range(getRowType().getFieldCount()));
    return codegen.rows(operator, pref);
  }
}
