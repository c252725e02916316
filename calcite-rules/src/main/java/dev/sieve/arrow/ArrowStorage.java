package dev.sieve.arrow;

import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apiguardian.api.API;

/**
 * A host's own storage, which gives a table's rows as Arrow batches. Each scan tells it which
 * columns and which rows it needs. Make it a table with {@link ArrowTable#of}.
 *
 * <p>Any thread may call it and its splits, and several may at once.
 */
@API(status = API.Status.STABLE)
public interface ArrowStorage {
  /** All columns of the table, with the types of their values. It is asked for once. */
  Schema schema();

  /** An estimate of the table's rows, for the planner. It is asked for often. */
  default OptionalLong rowCount() {
    return OptionalLong.empty();
  }

  /**
   * Starts a scan. Rows come in the order of the splits, which are taken as they are needed.
   *
   * @param columns the names of the needed columns. There are none for {@code COUNT(*)}
   * @param conditions what every needed row fulfils, from the query's filters and joins. The
   *     storage may use any of them to leave out rows, and need not: each row is tested again
   */
  Iterable<Split> splits(List<String> columns, List<ColumnCondition> conditions) throws IOException;

  /** Some of a scan's rows, which one thread reads while other threads read other splits. */
  @API(status = API.Status.STABLE)
  @FunctionalInterface
  interface Split {
    /**
     * Opens a reader, which Sieve closes. It has at least the needed columns, in any order, and may
     * reuse its vectors.
     */
    ArrowReader open() throws IOException;
  }
}
