package dev.sieve.logical;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexPermuteInputsShuttle;
import org.apache.calcite.sql2rel.RelFieldTrimmer;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.mapping.Mapping;
import org.apache.calcite.util.mapping.MappingType;
import org.apache.calcite.util.mapping.Mappings;

/**
 * Calcite's field trimmer, taught this package's joins. It is public only because the trimmer calls
 * its methods by reflection.
 */
public final class JoinTrimmer extends RelFieldTrimmer {
  public JoinTrimmer(RelOptCluster cluster) {
    super(null, RelFactories.LOGICAL_BUILDER.create(cluster, null));
  }

  /** Trims a node with two inputs that Calcite has no more specific method for. */
  public TrimResult trimFields(BiRel rel, ImmutableBitSet used, Set<RelDataTypeField> extra) {
    if (rel instanceof SubQueryJoin join) {
      return trim(join, used);
    }
    return rel instanceof PerRowJoin join
        ? trim(join, used)
        : trimFields((RelNode) rel, used, extra);
  }

  private TrimResult trim(SubQueryJoin join, ImmutableBitSet used) {
    int leftWidth = Nodes.width(join.getLeft());
    ImmutableBitSet needed =
        Scalars.inputs(join.condition())
            .union(
                join.type().projectsRight()
                    ? used
                    : used.intersect(ImmutableBitSet.range(leftWidth)));
    TrimResult left = input(join.getLeft(), needed, 0);
    TrimResult right = input(join.getRight(), needed, leftWidth);
    RexNode condition =
        join.condition()
            .accept(new RexPermuteInputsShuttle(pair(left, right), left.left, right.left));
    return joined(
        join,
        new SubQueryJoin(left.left, right.left, join.type(), condition, join.config()),
        left,
        right,
        join.type());
  }

  private TrimResult trim(PerRowJoin join, ImmutableBitSet used) {
    TrimResult right = input(join.getRight(), used, Nodes.width(join.getLeft()));
    ImmutableBitSet read = join.outer().fieldsUsedBy(right.left);
    TrimResult left = input(join.getLeft(), used.union(read), 0);
    return joined(
        join,
        PerRowJoin.create(left.left, right.left, join.type(), join.outer(), left.right::getTarget),
        left,
        right,
        join.type());
  }

  /** Trims an input whose fields start at {@code offset} among the needed ones. */
  private TrimResult input(RelNode input, ImmutableBitSet needed, int offset) {
    ImmutableBitSet own = needed.get(offset, offset + Nodes.width(input)).shift(-offset);
    TrimResult trimmed = dispatchTrimFields(input, own, Set.of());
    if (own.isEmpty() || Nodes.width(trimmed.left) == own.cardinality()) {
      return trimmed;
    }
    Mapping mapping =
        Mappings.create(MappingType.INVERSE_SURJECTION, Nodes.width(input), own.cardinality());
    List<RexNode> columns = new ArrayList<>();
    for (int field : own) {
      mapping.set(field, columns.size());
      columns.add(Nodes.field(trimmed.left, trimmed.right.getTarget(field)));
    }
    return new TrimResult(Nodes.project(trimmed.left, columns), mapping);
  }

  private static TrimResult joined(
      RelNode original, RelNode trimmed, TrimResult left, TrimResult right, JoinRelType type) {
    if (type.projectsRight()) {
      return new TrimResult(trimmed, pair(left, right));
    }
    Mapping mapping =
        Mappings.create(
            MappingType.INVERSE_SURJECTION, Nodes.width(original), Nodes.width(trimmed));
    left.right.forEach(field -> mapping.set(field.source, field.target));
    if (type == JoinRelType.LEFT_MARK) {
      mapping.set(Nodes.width(original) - 1, Nodes.width(trimmed) - 1);
    }
    return new TrimResult(trimmed, mapping);
  }

  private static Mapping pair(TrimResult left, TrimResult right) {
    int sources = left.right.getSourceCount();
    int targets = left.right.getTargetCount();
    Mapping mapping =
        Mappings.create(
            MappingType.INVERSE_SURJECTION,
            sources + right.right.getSourceCount(),
            targets + right.right.getTargetCount());
    left.right.forEach(field -> mapping.set(field.source, field.target));
    right.right.forEach(field -> mapping.set(sources + field.source, targets + field.target));
    return mapping;
  }
}
