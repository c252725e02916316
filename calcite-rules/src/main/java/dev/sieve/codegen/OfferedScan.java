package dev.sieve.codegen;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.branch.FilterOperator;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.pipeline.Source;
import dev.sieve.runtime.scan.Scan;
import dev.sieve.runtime.scan.ScanOperator;
import dev.sieve.runtime.scan.ScanRequest;
import dev.sieve.runtime.scan.rows.RowInput;
import dev.sieve.runtime.scan.rows.RowLayout;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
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
 * Scans a table that may take filters, and applies those that it leaves. The table is also offered
 * the keys of the joins above. Those that it leaves need nothing, since the joins test every row.
 *
 * @param filters the query's own
 * @param projects the columns to read, or null for all
 * @param conditions what to run in place of each filter
 */
public record OfferedScan(
    Table table,
    List<RexNode> filters,
    @Nullable ImmutableIntList projects,
    List<Condition> conditions,
    KeyFilters keys,
    RowLayout layout,
    RowInput.Pace pace,
    Context.Slot<DataContext> root)
    implements Scan {
  /** The scan of a filterable table, which projects only if the table can. */
  public static Scan of(
      Codegen codegen, Bindables.BindableTableScan scan, List<Condition> conditions, int maxKeys) {
    Table projectable = scan.getTable().unwrap(ProjectableFilterableTable.class);
    int width = scan.projects.size();
    return new OfferedScan(
        projectable != null ? projectable : scan.getTable().unwrapOrThrow(FilterableTable.class),
        scan.filters,
        scan.projects.equals(scan.identity()) ? null : scan.projects,
        conditions,
        new KeyFilters(
            scan.getCluster().getRexBuilder(),
            scan.getTable().getRowType(),
            scan.projects,
            maxKeys),
        RowLayouts.arrays(scan.getRowType(), ImmutableBitSet.range(width), codegen),
        EarlyStop.isStream(scan) ? RowInput.Pace.STREAM : RowInput.Pace.UNKNOWN,
        codegen.root());
  }

  @Override
  public Flow open(Context context, ScanRequest request) {
    if (request.filters().isEmpty()) {
      return start(context, request);
    }
    // A join may open this scan before it has read its other input.
    Late late = new Late(context, request);
    return new Flow(context, Source.of(late, late, () -> late.readsAhead = true));
  }

  private Flow start(Context context, ScanRequest request) {
    List<RexNode> offeredKeys = keys.of(request.filters(), context.execution());
    List<RexNode> declined = new ArrayList<>(filters);
    declined.addAll(offeredKeys);
    Enumerable<?> rows = scan(context.get(root), declined);
    Operator operator = new ScanOperator(new RowInput(unused -> rows, layout, pace), List.of());
    for (RexNode filter : declined) {
      int index = filters.indexOf(filter);
      if (index >= 0) {
        operator = new FilterOperator(operator, conditions.get(index), false);
      } else if (!offeredKeys.contains(filter)) {
        throw Static.RESOURCE.filterableTableInventedFilter(filter.toString()).ex();
      }
    }
    return operator.open(context);
  }

  private Enumerable<?> scan(DataContext data, List<RexNode> offered) {
    return table instanceof ProjectableFilterableTable projectable
        ? projectable.scan(data, offered, projects == null ? null : projects.toIntArray())
        : ((FilterableTable) table).scan(data, offered);
  }

  /** Asks the table when the first batch is pulled. */
  private final class Late implements BatchStream, Resource {
    private final Context context;
    private final ScanRequest request;
    private boolean readsAhead;
    private @Nullable Flow flow;

    Late(Context context, ScanRequest request) {
      this.context = context;
      this.request = request;
    }

    @Override
    public @Nullable Batch next() {
      if (flow == null) {
        if (request.filters().stream()
            .map(filter -> filter.current(context.execution()))
            .anyMatch(filter -> filter != null && filter.rejectsAll())) {
          return null;
        }
        flow = start(context, request);
      }
      if (readsAhead) {
        flow.readAhead();
      }
      return flow.next();
    }

    @Override
    public void close() {
      if (flow != null) {
        flow.close();
      }
    }
  }
}
