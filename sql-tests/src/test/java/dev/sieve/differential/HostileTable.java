package dev.sieve.differential;

import com.google.common.base.Preconditions;
import dev.sieve.data.HeapTable;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.AbstractEnumerable;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.ScannableTable;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.schema.Statistics;
import org.apache.calcite.schema.impl.AbstractTable;
import org.jspecify.annotations.Nullable;

/**
 * A table that promises no more than Calcite's interfaces do. From its third row on it overwrites
 * one array, its row count is false, and it can be scanned only as often as the statement names it.
 */
final class HostileTable extends AbstractTable implements ScannableTable {
  private final HeapTable table;
  private final double claimedRows;
  private final AtomicLong scansLeft;

  HostileTable(HeapTable table, double claimedRows, long scans) {
    this.table = table;
    this.claimedRows = claimedRows;
    this.scansLeft = new AtomicLong(scans);
  }

  @Override
  public RelDataType getRowType(RelDataTypeFactory types) {
    return table.getRowType(types);
  }

  @Override
  public Statistic getStatistic() {
    return Statistics.of(claimedRows, List.of());
  }

  @Override
  @SuppressWarnings("NullAway") // It does not see Calcite's own @Nullable on the elements.
  public Enumerable<@Nullable Object[]> scan(DataContext root) {
    return new AbstractEnumerable<>() {
      @Override
      public Enumerator<@Nullable Object[]> enumerator() {
        Preconditions.checkState(scansLeft.decrementAndGet() >= 0, "scanned more often than named");
        Object[] reused = new Object[SmallTable.COLUMNS.size()];
        return Linq4j.asEnumerable(table.rows())
            .select(
                (Object[] row, Integer index) -> {
                  System.arraycopy(row, 0, reused, 0, row.length);
                  return index < 2 ? row : reused;
                })
            .enumerator();
      }
    };
  }
}
