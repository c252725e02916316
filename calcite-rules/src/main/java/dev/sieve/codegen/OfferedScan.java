package dev.sieve.codegen;

import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.FilterOperator;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.scan.ScanOperator;
import dev.sieve.runtime.scan.rows.RowInput;
import dev.sieve.runtime.scan.rows.RowLayout;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.DataContext;
import org.apache.calcite.interpreter.Bindables;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.FilterableTable;
import org.apache.calcite.schema.ProjectableFilterableTable;
import org.apache.calcite.schema.Table;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.ImmutableIntList;
import org.apache.calcite.util.Static;
import org.jspecify.annotations.Nullable;

/**
 * Scans a table that may take filters, and applies those that it leaves.
 *
 * @param projects the columns to read, or null for all
 * @param conditions what to run in place of each filter
 */
public record OfferedScan(
    Table table,
    List<RexNode> filters,
    @Nullable ImmutableIntList projects,
    List<Condition> conditions,
    RowLayout layout,
    Context.Slot<DataContext> root)
    implements Operator {
  /** The operator for a scan of a filterable table, which projects only if the table can. */
  public static Operator of(
      Codegen codegen, Bindables.BindableTableScan scan, List<Condition> conditions) {
    Table projectable = scan.getTable().unwrap(ProjectableFilterableTable.class);
    int width = scan.projects.size();
    return new OfferedScan(
        projectable != null ? projectable : scan.getTable().unwrapOrThrow(FilterableTable.class),
        scan.filters,
        scan.projects.equals(scan.identity()) ? null : scan.projects,
        conditions,
        RowLayouts.arrays(scan.getRowType(), ImmutableBitSet.range(width), codegen),
        codegen.root());
  }

  @Override
  public Flow open(Context context) {
    List<RexNode> declined = new ArrayList<>(filters);
    Enumerable<?> rows = scan(context.get(root), declined);
    Operator operator =
        new ScanOperator(new RowInput(unused -> rows, layout, RowInput.Pace.UNKNOWN), List.of());
    for (RexNode filter : declined) {
      int index = filters.indexOf(filter);
      if (index < 0) {
        throw Static.RESOURCE.filterableTableInventedFilter(filter.toString()).ex();
      }
      operator = new FilterOperator(operator, conditions.get(index));
    }
    return operator.open(context);
  }

  private Enumerable<?> scan(DataContext data, List<RexNode> offered) {
    return table instanceof ProjectableFilterableTable projectable
        ? projectable.scan(data, offered, projects == null ? null : projects.toIntArray())
        : ((FilterableTable) table).scan(data, offered);
  }
}
