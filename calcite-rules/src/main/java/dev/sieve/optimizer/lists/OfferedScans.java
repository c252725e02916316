package dev.sieve.optimizer.lists;

import dev.sieve.SieveConfig;
import dev.sieve.logical.list.ListOperator;
import dev.sieve.physical.OfferedFilter;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableInterpreter;
import org.apache.calcite.adapter.enumerable.EnumerableTableScan;
import org.apache.calcite.interpreter.Bindables;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.rules.FilterTableScanRule;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.mapping.Mapping;
import org.apache.calcite.util.mapping.Mappings;
import org.jspecify.annotations.Nullable;

/**
 * Takes the lists of a filterable table's scan away from Calcite's interpreter. A list that is on a
 * set already moves into a {@code SieveFilter} above the scan. Any other is still offered to the
 * table, and runs in an {@link OfferedFilter} if the table declines it. A scan beneath a join runs
 * in one too, to be offered the keys.
 */
final class OfferedScans {
  private OfferedScans() {}

  /** Returns null if the scan has no list. */
  static @Nullable RelNode withLists(
      EnumerableInterpreter interpreter, Bindables.BindableTableScan scan, SieveConfig config) {
    List<RexNode> filters = new ListFinder(scan.getCluster(), config).visitList(scan.filters);
    return filters.stream().anyMatch(ListOperator::isIn)
        ? rewrite(interpreter, scan, config)
        : null;
  }

  /**
   * For a node beneath a join, whose keys the table can be offered. Returns null for no such scan.
   */
  static @Nullable RelNode forKeys(RelNode rel, SieveConfig config) {
    RelNode leaf = rel instanceof EnumerableInterpreter ? rel.getInput(0) : rel;
    if (!(leaf instanceof TableScan scan) || !FilterTableScanRule.test(scan)) {
      return null;
    } else if (scan instanceof Bindables.BindableTableScan bindable) {
      boolean correlated = bindable.filters.stream().anyMatch(RexUtil::containsCorrelation);
      return leaf == rel || correlated ? null : rewrite(rel, bindable, config);
    }
    // Calcite's scan converts nested values as it reads them.
    return scan instanceof EnumerableTableScan
            && RelOptUtil.getFieldTypeList(scan.getRowType()).stream()
                .allMatch(SqlTypeUtil::isAtomic)
        ? rewrite(
            rel, Bindables.BindableTableScan.create(scan.getCluster(), scan.getTable()), config)
        : null;
  }

  private static RelNode rewrite(
      RelNode original, Bindables.BindableTableScan scan, SieveConfig config) {
    ListFinder finder = new ListFinder(scan.getCluster(), config);
    RexBuilder rex = scan.getCluster().getRexBuilder();
    FilterOffer parts = FilterOffer.of(rex, scan.filters);
    List<RexNode> offered = parts.offered();
    Set<Integer> columns = new LinkedHashSet<>(scan.projects);
    columns.addAll(RelOptUtil.InputFinder.bits(scan.filters, null).asList());
    List<Integer> projects = List.copyOf(columns);
    Mapping mapping = Mappings.target(projects, scan.getTable().getRowType().getFieldCount());
    RelNode wider =
        Bindables.BindableTableScan.create(scan.getCluster(), scan.getTable(), offered, projects);
    RelNode rows =
        new OfferedFilter(
            wider.getTraitSet().replace(EnumerableConvention.INSTANCE),
            wider,
            finder.visitList(RexUtil.apply(mapping, offered)),
            config);
    RexNode condition = RexUtil.composeConjunction(rex, parts.local(), true);
    return FilterChain.build(
        original,
        rows,
        condition == null ? null : RexUtil.apply(mapping, condition).accept(finder),
        scan.projects.stream().map(c -> rex.makeInputRef(wider, projects.indexOf(c))).toList(),
        config.settings());
  }
}
