package dev.sieve.optimizer.finetime;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.prepare.RelOptTableImpl;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.TableSpool;
import org.apache.calcite.rel.logical.LogicalRepeatUnion;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rel.logical.LogicalTableSpool;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.schema.impl.ListTransientTable;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites recursive queries. A round may move a time to any column, so once one is exact, all the
 * times of the work table are.
 */
final class ExactTimeRecursions {
  private final ExactTimePlan plan;

  /** The work tables with exact times whose steps are being rewritten. */
  private final Set<List<String>> exact = new HashSet<>();

  ExactTimeRecursions(ExactTimePlan plan) {
    this.plan = plan;
  }

  /** Returns null unless the node is a recursion, or reads such a work table. */
  @Nullable RelNode rewrite(RelNode rel) {
    if (rel instanceof TableScan scan && isWork(scan.getTable())) {
      return exact.contains(scan.getTable().getQualifiedName())
          ? LogicalTableScan.create(rel.getCluster(), twin(scan.getTable()), List.of())
          : null;
    }
    return rel instanceof LogicalRepeatUnion union
            && union.getSeedRel() instanceof TableSpool seed
            && union.getIterativeRel() instanceof TableSpool step
            && isWork(step.getTable())
        ? recursion(union, seed, step)
        : null;
  }

  private RelNode recursion(RepeatUnion union, TableSpool seed, TableSpool step) {
    RelNode first = plan.rewrite(seed.getInput());
    RelNode later = plan.rewrite(step.getInput());
    if (!plan.hasExactTime(seed, first) && !plan.hasExactTime(step, later)) {
      return union.copy(
          union.getTraitSet(),
          List.of(
              seed.copy(seed.getTraitSet(), List.of(first)),
              step.copy(step.getTraitSet(), List.of(later))));
    }
    plan.noteRead();
    RelOptTable table = twin(step.getTable());
    exact.add(table.getQualifiedName());
    later = plan.rewrite(step.getInput());
    exact.remove(table.getQualifiedName());
    return LogicalRepeatUnion.create(
        spool(seed, first, table),
        spool(step, later, table),
        union.all,
        union.iterationLimit,
        table);
  }

  private RelNode spool(TableSpool declared, RelNode rows, RelOptTable table) {
    ImmutableBitSet times =
        declared.getRowType().getFieldList().stream()
            .filter(field -> NestedTimes.holdsTime(field.getType()))
            .map(field -> field.getIndex())
            .collect(ImmutableBitSet.toImmutableBitSet());
    return LogicalTableSpool.create(
        plan.makeExact(rows, times), declared.readType, declared.writeType, table);
  }

  private RelOptTable twin(RelOptTable table) {
    RelDataType row = plan.times().type(table.getRowType());
    List<String> name = table.getQualifiedName();
    return RelOptTableImpl.create(
        table.getRelOptSchema(),
        row,
        name,
        new ListTransientTable(Util.last(name), row),
        type -> null);
  }

  private static boolean isWork(RelOptTable table) {
    return table.unwrap(ListTransientTable.class) != null;
  }
}
