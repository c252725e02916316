package dev.sieve.runtime.scan.table;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.Settings;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.pipeline.StopSignal;
import dev.sieve.runtime.scan.Scan;
import dev.sieve.runtime.scan.rows.RowFormat;
import dev.sieve.runtime.scan.rows.RowOutput;
import dev.sieve.runtime.scan.types.DataField;
import dev.sieve.runtime.vector.Column;
import java.util.List;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.linq4j.Linq4j;
import org.jspecify.annotations.Nullable;

/**
 * Reads some columns of a dataset.
 *
 * @param planned the dataset's fields when the scan was planned
 * @param fillers for each place in a batch, the column that stands there unless one is read
 */
public record DatasetScan(
    Dataset dataset, List<DataField> planned, List<ScanColumn> columns, List<Column> fillers) {

  /** The scan as the operator of the plan node with this id. */
  public Scan operator(int nodeId) {
    return (context, request) -> {
      context.execution().checkStop();
      NodeStats stats = context.execution().stats(nodeId);
      return new Flow(
          context, dataset.open(planned, new ScanRun(context, request, columns, fillers, stats)));
    };
  }

  /** The scan as rows, for Calcite's own operators. */
  public Enumerator<@Nullable Object[]> rows() {
    Execution execution = ownExecution();
    RowOutput rows =
        new RowOutput(
            operator(0), RowFormat.array(fillers.size()), contextOf(execution), execution::close);
    return Linq4j.transform(rows, row -> (@Nullable Object[]) requireNonNull(row));
  }

  /** An execution for a read that is no part of a query of Sieve's. */
  static Execution ownExecution() {
    return new Execution(Settings.DEFAULT, StopSignal.interruptOnly(), false);
  }

  static Context contextOf(Execution execution) {
    return new Context(execution, List.of(), name -> null, false);
  }
}
