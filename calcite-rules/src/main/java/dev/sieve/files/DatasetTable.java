package dev.sieve.files;

import static java.util.Objects.requireNonNull;

import dev.sieve.optimizer.finetime.FineTimeSyntax;
import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.scan.table.Dataset;
import dev.sieve.runtime.scan.table.DatasetScan;
import dev.sieve.sql.ExactTypeFactory;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.AbstractEnumerable;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.prepare.RelOptTableImpl;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.ScannableTable;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.schema.Statistics;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.TranslatableTable;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A dataset as a table. Sieve reads it in its columns; without Sieve it is a plain table of rows.
 * Its columns are fixed when they are first asked for.
 */
public class DatasetTable extends AbstractTable implements ScannableTable, TranslatableTable {
  private final String format;
  private final Dataset dataset;
  private final AtomicReference<@Nullable TableColumns> columns;

  /** {@code format} names the scan in plans. */
  protected DatasetTable(String format, Dataset dataset) {
    this(format, dataset, new AtomicReference<>());
  }

  /** A table with the data and the columns of another. */
  protected DatasetTable(DatasetTable other) {
    this(other.format, other.dataset, other.columns);
  }

  private DatasetTable(
      String format, Dataset dataset, AtomicReference<@Nullable TableColumns> columns) {
    this.format = format;
    this.dataset = dataset;
    this.columns = columns;
  }

  @Override
  public RelDataType getRowType(RelDataTypeFactory typeFactory) {
    return columns().rowType(typeFactory);
  }

  @Override
  public Statistic getStatistic() {
    OptionalLong rows = dataset.rowCount();
    return rows.isPresent()
        ? Statistics.of((double) rows.getAsLong(), List.of())
        : Statistics.UNKNOWN;
  }

  @Override
  public final <C> @Nullable C unwrap(Class<C> type) {
    C own = super.unwrap(type);
    return own == null && type.isAssignableFrom(PlannerView.class)
        ? type.cast(new PlannerView(this))
        : own;
  }

  @Override
  public final RelNode toRel(RelOptTable.ToRelContext context, RelOptTable table) {
    RelNode scan =
        LogicalTableScan.create(
            context.getCluster(), scannable(table, context.getCluster()), context.getTableHints());
    if (!columns().finerDigits().isEmpty()) {
      FineTimeSyntax.noteTable(context.getCluster());
    }
    List<Integer> unreadable = columns().unreadable();
    return unreadable.isEmpty() ? scan : UnreadableColumn.guard(scan, unreadable);
  }

  @Override
  @SuppressWarnings("NullAway") // It cannot see the annotations of Calcite's class files.
  public final Enumerable<@Nullable Object[]> scan(DataContext root) {
    ImmutableBitSet all = ImmutableBitSet.range(columns().fields().size());
    DatasetScan scan = columns().scan(all.asList(), all);
    return new AbstractEnumerable<@Nullable Object[]>() {
      @Override
      public Enumerator<@Nullable Object[]> enumerator() {
        return scan.rows();
      }
    };
  }

  /**
   * The code that Calcite generates to scan an array of rows does not compile. Without an
   * expression for the table, stock Calcite leaves the scan to its interpreter.
   */
  @SuppressWarnings("NullAway") // It cannot see the annotations of Calcite's class files.
  private RelOptTable scannable(RelOptTable table, RelOptCluster cluster) {
    boolean arrayOfRows =
        table.getRowType().getFieldList().stream()
            .map(field -> field.getType().getComponentType())
            .anyMatch(item -> item != null && item.isStruct());
    return !arrayOfRows || cluster.getTypeFactory() instanceof ExactTypeFactory
        ? table
        : RelOptTableImpl.create(
            table.getRelOptSchema(),
            table.getRowType(),
            table.getQualifiedName(),
            this,
            type -> null);
  }

  boolean skipsRows() {
    return dataset.skipsRows();
  }

  String formatName() {
    return format;
  }

  /** Whether the table would have the same columns if it were made now. */
  boolean isUpToDate() {
    TableColumns fixed = columns.get();
    try {
      return fixed == null || fixed.fields().equals(dataset.fields());
    } catch (SieveException unreadable) {
      return false;
    }
  }

  Table withExactTimes(int scale) {
    return new DatasetTable(
        format, dataset, new AtomicReference<>(columns().withExactTimes(scale))) {
      @Override
      public Statistic getStatistic() {
        return DatasetTable.this.getStatistic();
      }
    };
  }

  TableColumns columns() {
    if (columns.get() == null) {
      columns.compareAndSet(null, new TableColumns(dataset, dataset.fields(), 0));
    }
    return requireNonNull(columns.get());
  }
}
