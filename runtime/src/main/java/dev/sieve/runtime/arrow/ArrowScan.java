package dev.sieve.runtime.arrow;

import dev.sieve.runtime.NodeStats;
import dev.sieve.runtime.flow.Flow;
import dev.sieve.runtime.flow.Operator;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.calcite.linq4j.Enumerator;
import org.jspecify.annotations.Nullable;

/**
 * Reads some columns of an input.
 *
 * @param schema the input's schema when the scan was planned
 * @param width the number of columns in a batch; those that are not read are NULL
 */
public record ArrowScan(ArrowInput input, Schema schema, List<ScanColumn> columns, int width) {
  /** The scan as the operator of the plan node with this id. */
  public Operator operator(int nodeId) {
    return context -> {
      context.execution().checkStop();
      NodeStats stats = context.execution().stats(nodeId);
      int batchSize = context.settings().batchSize();
      return new Flow(
          context, new ChunkSource(input.open(schema, columns), columns, width, batchSize, stats));
    };
  }

  /**
   * The scan as rows, for Calcite's own operators.
   *
   * @param constants by position, the value of each column that is not read and not NULL
   */
  public Enumerator<@Nullable Object[]> rows(Map<Integer, ?> constants) {
    @Nullable Object[] template = new Object[width];
    constants.forEach((position, value) -> template[position] = value);
    return new ScanRows(this, template);
  }
}
