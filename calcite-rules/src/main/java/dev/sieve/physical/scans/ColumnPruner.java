package dev.sieve.physical.scans;

import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableLimit;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.plan.volcano.RelSubset;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollationTraitDef;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.mapping.Mappings;

/**
 * A chain of nodes over a columnar scan, without the fields that nothing uses.
 *
 * @param rel what stands for {@code original}
 * @param kept the fields of {@code original} that it has
 */
record ColumnPruner(RelNode original, RelNode rel, ImmutableBitSet kept) {
  /**
   * Whether the node's input is such a chain. Volcano's sets may form cycles, and are not walked.
   */
  static boolean reachesScan(RelNode parent) {
    RelNode input = parent.getInput(0);
    RelNode rel = input.stripped();
    return rel instanceof ColumnarScan
        || (!(input instanceof RelSubset) && isLink(rel) && reachesScan(rel));
  }

  static ColumnPruner inputOf(RelNode parent, ImmutableBitSet needed) {
    return of(parent.getInput(0).stripped(), needed);
  }

  /** Narrows a node to the needed fields, and any others that it cannot do without. */
  static ColumnPruner of(RelNode rel, ImmutableBitSet needed) {
    if (rel instanceof ColumnarScan scan) {
      boolean all = needed.cardinality() == scan.getRowType().getFieldCount();
      return new ColumnPruner(scan, all ? scan : scan.keeping(needed), needed);
    }
    ImmutableBitSet.Builder wanted = needed.rebuild();
    collations(rel).forEach(collation -> wanted.addAll(collation.getKeys()));
    if (rel instanceof Calc calc) {
      return calc(calc, wanted.build());
    }
    if (rel instanceof Filter filter) {
      wanted.addAll(RelOptUtil.InputFinder.bits(filter.getCondition()));
    } else if (rel instanceof Sort sort) {
      wanted.addAll(sort.getCollation().getKeys());
    }
    ColumnPruner input = inputOf(rel, wanted.build());
    return new ColumnPruner(rel, input.changed() ? over(rel, input) : rel, input.kept());
  }

  boolean changed() {
    return rel != original;
  }

  Mappings.TargetMapping mapping() {
    return mapping(original, kept);
  }

  private static boolean isLink(RelNode rel) {
    return rel instanceof Calc
        || rel instanceof Sort
        || rel instanceof EnumerableLimit
        || (rel instanceof Filter filter && !LiveExpressions.hasLambda(filter.getCondition()));
  }

  /** Moves a node that passes its input's fields on. */
  private static RelNode over(RelNode rel, ColumnPruner input) {
    Mappings.TargetMapping mapping = input.mapping();
    RelTraitSet traits = traits(rel, mapping);
    if (rel instanceof Filter filter) {
      return filter.copy(traits, input.rel(), RexUtil.apply(mapping, filter.getCondition()));
    }
    return rel instanceof Sort sort
        ? sort.copy(traits, input.rel(), RexUtil.apply(mapping, sort.getCollation()))
        : rel.copy(traits, List.of(input.rel()));
  }

  private static ColumnPruner calc(Calc calc, ImmutableBitSet outputs) {
    LiveExpressions live = new LiveExpressions(calc.getProgram(), outputs);
    ColumnPruner input = inputOf(calc, live.inputs());
    if (!input.changed() && outputs.cardinality() == calc.getRowType().getFieldCount()) {
      return new ColumnPruner(calc, calc, outputs);
    }
    RexProgram program =
        live.over(input.rel().getRowType(), input.kept(), calc.getCluster().getTypeFactory())
            .normalize(calc.getCluster().getRexBuilder(), null);
    RelTraitSet traits = traits(calc, mapping(calc, outputs));
    boolean idle =
        program.isTrivial()
            && program.getOutputRowType().equals(input.rel().getRowType())
            && traits.equals(input.rel().getTraitSet());
    return new ColumnPruner(
        calc, idle ? input.rel() : calc.copy(traits, input.rel(), program), outputs);
  }

  private static RelTraitSet traits(RelNode rel, Mappings.TargetMapping mapping) {
    return rel.getTraitSet()
        .replaceIfs(RelCollationTraitDef.INSTANCE, () -> RexUtil.apply(mapping, collations(rel)));
  }

  private static List<RelCollation> collations(RelNode rel) {
    List<RelCollation> collations = rel.getTraitSet().getTraits(RelCollationTraitDef.INSTANCE);
    return collations == null ? List.of() : collations;
  }

  private static Mappings.TargetMapping mapping(RelNode rel, ImmutableBitSet kept) {
    return Mappings.target(kept.asList(), rel.getRowType().getFieldCount());
  }
}
