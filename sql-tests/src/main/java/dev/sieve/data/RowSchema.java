package dev.sieve.data;

import com.google.common.collect.ImmutableMap;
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
import org.apache.calcite.rel.type.RelProtoDataType;
import org.apache.calcite.schema.ScannableTable;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.schema.impl.AbstractTable;
import org.jspecify.annotations.Nullable;

/**
 * The tables of a data set as a typical adapter serves them: a plain iterator of {@code Object[]}
 * rows that heeds {@code cancel()}, and a row count. A table is loaded when it is first needed.
 */
public final class RowSchema extends AbstractSchema {
  private final Map<String, Table> tables;

  /** Serves the rows of the Arrow files that a {@link DataCache} has written to a folder. */
  public RowSchema(Dataset dataset, Path arrowFolder) {
    this.tables =
        ImmutableMap.copyOf(
            Maps.transformEntries(
                dataset.tables(),
                (name, table) ->
                    new IteratedTable(table.rowType(), arrowFolder.resolve(name + ".arrow"))));
  }

  /** Loads a table now, if there is one of this name. */
  public void load(String name) {
    if (tables.get(name) instanceof IteratedTable table) {
      table.loaded();
    }
  }

  @Override
  protected Map<String, Table> getTableMap() {
    return tables;
  }

  private static HeapTable read(RelProtoDataType rowType, Path file) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    try (ArrowRows source = new ArrowRows(file)) {
      source.forEachRemaining(rows::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return HeapTable.of(rowType, rows);
  }

  private static final class IteratedTable extends AbstractTable implements ScannableTable {
    private final RelProtoDataType rowType;
    private final Path file;
    private @Nullable HeapTable table;

    IteratedTable(RelProtoDataType rowType, Path file) {
      this.rowType = rowType;
      this.file = file;
    }

    synchronized HeapTable loaded() {
      if (table == null) {
        table = read(rowType, file);
      }
      return table;
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory typeFactory) {
      return rowType.apply(typeFactory);
    }

    @Override
    public Statistic getStatistic() {
      return loaded().getStatistic();
    }

    @Override
    @SuppressWarnings("NullAway") // it does not see Calcite's own @Nullable on the elements
    public Enumerable<@Nullable Object[]> scan(DataContext root) {
      AtomicBoolean flag = DataContext.Variable.CANCEL_FLAG.get(root);
      AtomicBoolean cancelled = flag == null ? new AtomicBoolean() : flag;
      Iterable<@Nullable Object[]> rows = () -> new Rows(loaded().rows().iterator(), cancelled);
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
