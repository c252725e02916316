package dev.sieve.list.rule;

import dev.sieve.SieveConfig;
import dev.sieve.list.ListOperator;
import dev.sieve.physical.OfferedFilter;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableInterpreter;
import org.apache.calcite.interpreter.Bindables;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.mapping.Mapping;
import org.apache.calcite.util.mapping.Mappings;
import org.jspecify.annotations.Nullable;

/**
 * Takes the lists of a filterable table's scan away from Calcite's interpreter. A list that is on a
 * set already moves into a {@code SieveFilter} above the scan. Any other is still offered to the
 * table, and runs in an {@link OfferedFilter} if the table declines it.
 */
final class OfferedScans {
  private OfferedScans() {}

  /** Returns null if the scan has no list. */
  static @Nullable RelNode rewrite(
      EnumerableInterpreter interpreter, Bindables.BindableTableScan scan, SieveConfig config) {
    ListFinder finder = new ListFinder(scan.getCluster(), config);
    if (finder.visitList(scan.filters).stream().noneMatch(ListOperator::isIn)) {
      return null;
    }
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
        offered.isEmpty()
            ? EnumerableInterpreter.create(wider, 1)
            : new OfferedFilter(
                wider.getTraitSet().replace(EnumerableConvention.INSTANCE),
                wider,
                finder.visitList(RexUtil.apply(mapping, offered)),
                config.settings());
    RexNode condition = RexUtil.composeConjunction(rex, parts.local(), true);
    return FilterChain.build(
        interpreter,
        rows,
        condition == null ? null : RexUtil.apply(mapping, condition).accept(finder),
        scan.projects.stream().map(c -> rex.makeInputRef(wider, projects.indexOf(c))).toList(),
        config.settings());
  }
}
