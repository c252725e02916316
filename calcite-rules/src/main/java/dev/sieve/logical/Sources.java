package dev.sieve.logical;

import dev.sieve.logical.context.Plans;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableTableScan;
import org.apache.calcite.adapter.jdbc.JdbcConvention;
import org.apache.calcite.interpreter.BindableConvention;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rel.rules.FilterTableScanRule;
import org.apache.calcite.schema.Table;
import org.jspecify.annotations.Nullable;

/** Tells the tables that an adapter runs from those that Calcite reads in this process. */
public final class Sources {
  private Sources() {}

  /** Whether no adapter has a convention of its own for any node of the tree. */
  public static boolean isLocal(RelNode rel) {
    return !Plans.anyNode(rel, node -> adapterOf(node) != null);
  }

  /** Whether all tables of the tree can only be scanned, so that no rule can give them work. */
  public static boolean isPlain(RelNode rel) {
    if (!(rel instanceof TableScan scan)) {
      return rel.getInputs().stream().allMatch(Sources::isPlain);
    }
    return (scan instanceof LogicalTableScan || scan.getClass() == EnumerableTableScan.class)
        && scan.getTable().unwrap(Table.class) != null
        && !FilterTableScanRule.test(scan)
        && EnumerableTableScan.canHandle(scan.getTable());
  }

  /** The convention of the one adapter that has all tables of the tree and can join, or null. */
  public static @Nullable Convention joiningAdapter(RelNode rel) {
    if (rel instanceof SubQueryJoin) {
      return null;
    }
    if (rel.getInputs().isEmpty()) {
      Convention adapter = adapterOf(rel);
      return adapter != null && canJoin(adapter, rel) ? adapter : null;
    }
    Convention first = joiningAdapter(rel.getInput(0));
    return first != null
            && rel.getInputs().stream()
                .skip(1)
                .allMatch(input -> first.equals(joiningAdapter(input)))
        ? first
        : null;
  }

  private static @Nullable Convention adapterOf(RelNode rel) {
    Convention convention = rel.getConvention();
    return Convention.NONE.equals(convention)
            || convention instanceof EnumerableConvention
            || convention instanceof BindableConvention
        ? null
        : convention;
  }

  private static boolean canJoin(Convention adapter, RelNode scan) {
    if (adapter instanceof JdbcConvention) {
      return true;
    }
    RelOptPlanner planner = scan.getCluster().getPlanner();
    planner.registerClass(scan);
    return planner.getRules().stream()
        .anyMatch(
            rule ->
                adapter.equals(rule.getOutConvention())
                    && Join.class.isAssignableFrom(rule.getOperand().getMatchedClass()));
  }
}
