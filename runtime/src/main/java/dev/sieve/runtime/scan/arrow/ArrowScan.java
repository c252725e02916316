package dev.sieve.runtime.scan.arrow;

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
import dev.sieve.runtime.vector.Column;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.linq4j.Linq4j;
import org.jspecify.annotations.Nullable;

/**
 * Reads some columns of an input.
 *
 * @param schema the input's schema when the scan was planned
 * @param fillers for each place in a batch, the column that stands there unless one is read
 */
public record ArrowScan(
    ArrowInput input, Schema schema, List<ScanColumn> columns, List<Column> fillers) {
  /** The scan as the operator of the plan node with this id. */
  public Scan operator(int nodeId) {
    return (context, request) -> {
      context.execution().checkStop();
      NodeStats stats = context.execution().stats(nodeId);
      int batchSize = context.settings().batchSize();
      return new Flow(
          context,
          new ChunkSource(input.open(schema, columns), columns, fillers, batchSize, stats));
    };
  }

  /** The scan as rows, for Calcite's own operators. */
  public Enumerator<@Nullable Object[]> rows() {

    Execution execution = new Execution(Settings.DEFAULT, StopSignal.interruptOnly(), false);
    RowOutput rows =
        new RowOutput(
            operator(0),
            RowFormat.array(fillers.size()),
            new Context(execution, List.of(), name -> null, false),
            execution::close);
    return Linq4j.transform(rows, row -> (@Nullable Object[]) requireNonNull(row));
  }
}
