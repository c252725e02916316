package dev.sieve.data;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.ScannableTable;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.schema.impl.AbstractTable;
import org.jspecify.annotations.Nullable;

/**
 * The tables of a data set as a typical adapter serves them: a plain iterator of {@code Object[]}
 * rows that heeds {@code cancel()}, and a row count. A table is loaded when it is first named.
 */
public final class RowSchema extends AbstractSchema {
  private final Map<String, Table> tables;

  /** Serves the rows of the Arrow files that a {@link DataCache} has written to a folder. */
  public RowSchema(Dataset dataset, Path arrowFolder) {
    LoadingCache<String, Table> loaded =
        CacheBuilder.newBuilder()
            .build(
                CacheLoader.from(
                    name ->
                        load(
                            requireNonNull(dataset.tables().get(name)),
                            arrowFolder.resolve(name + ".arrow"))));
    this.tables = Maps.asMap(dataset.tables().keySet(), loaded::getUnchecked);
  }

  @Override
  protected Map<String, Table> getTableMap() {
    return tables;
  }

  private static Table load(GeneratedTable table, Path file) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    try (ArrowRows source = new ArrowRows(file)) {
      source.forEachRemaining(rows::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new IteratedTable(HeapTable.of(table.rowType(), rows));
  }

  private static final class IteratedTable extends AbstractTable implements ScannableTable {
    private final HeapTable table;

    IteratedTable(HeapTable table) {
      this.table = table;
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory typeFactory) {
      return table.getRowType(typeFactory);
    }

    @Override
    public Statistic getStatistic() {
      return table.getStatistic();
    }

    @Override
    @SuppressWarnings("NullAway") // it does not see Calcite's own @Nullable on the elements
    public Enumerable<@Nullable Object[]> scan(DataContext root) {
      AtomicBoolean flag = DataContext.Variable.CANCEL_FLAG.get(root);
      AtomicBoolean cancelled = flag == null ? new AtomicBoolean() : flag;
      Iterable<@Nullable Object[]> rows = () -> new Rows(table.rows().iterator(), cancelled);
      return Linq4j.asEnumerable(rows);
    }
  }

  private record Rows(Iterator<@Nullable Object[]> rows, AtomicBoolean cancelled)
      implements Iterator<@Nullable Object[]> {
    @Override
    public boolean hasNext() {
      if (cancelled.getOpaque()) {
        throw new CancellationException("The statement was cancelled");
      }
      return rows.hasNext();
    }

    @Override
    public @Nullable Object[] next() {
      return rows.next();
    }
  }
}
