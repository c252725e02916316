package dev.sieve.runtime.arrow;

import dev.sieve.runtime.NodeStats;
import dev.sieve.runtime.batch.Column;
import dev.sieve.runtime.flow.Flow;
import dev.sieve.runtime.flow.Operator;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.calcite.linq4j.Enumerator;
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
  public Operator operator(int nodeId) {
    return context -> {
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
    return new ScanRows(this);
  }
}
