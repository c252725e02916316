package dev.sieve.optimizer.pushdown;

import dev.sieve.logical.Nodes;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.mapping.Mappings;

/** A node, and for each of its fields the field that it was before. */
record Pruned(RelNode rel, List<Integer> fields) {
  /** Stands for a constant column, in a row of which nothing is used. Calcite has no empty rows. */
  static final int FILLER = -1;

  static Pruned whole(RelNode rel) {
    return new Pruned(rel, ImmutableBitSet.range(Nodes.width(rel)).asList());
  }

  Mappings.TargetMapping mapping(RelNode original) {
    return Mappings.target(
        old -> fields.contains(old) ? Integer.valueOf(fields.indexOf(old)) : null,
        Nodes.width(original),
        fields.size());
  }

  List<RexNode> restate(List<RexNode> expressions) {
    return new RexShuttle() {
      @Override
      public RexNode visitInputRef(RexInputRef ref) {
        int field = fields.indexOf(ref.getIndex());
        return field == ref.getIndex() ? ref : new RexInputRef(field, ref.getType());
      }
    }.apply(expressions);
  }

  /** The fields of a join with this as its left input, which had {@code width} fields before. */
  List<Integer> beside(Pruned right, int width) {
    List<Integer> both = new ArrayList<>(fields);
    right.fields.forEach(field -> both.add(field == FILLER ? FILLER : width + field));
    return both;
  }
}
