package dev.sieve.physical.sets;

import dev.sieve.codegen.Codegen;
import dev.sieve.physical.aggregates.GroupKeys;
import dev.sieve.runtime.aggregate.GroupKey;
import dev.sieve.runtime.aggregate.SetOperator;
import dev.sieve.runtime.pipeline.Operator;
import java.util.List;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.util.ImmutableBitSet;

/** Makes the operator of an INTERSECT or an EXCEPT, which compares every column of its inputs. */
final class SetOperators {
  private SetOperators() {}

  static Operator of(Codegen codegen, SetOp node, SetOperator.Kind kind) {
    List<GroupKey> keys = GroupKeys.of(node);
    ImmutableBitSet every = ImmutableBitSet.range(keys.size());
    return new SetOperator(
        node.getInputs().stream().map(input -> codegen.input(input, every)).toList(),
        keys,
        kind,
        node.all,
        node.getId());
  }
}
