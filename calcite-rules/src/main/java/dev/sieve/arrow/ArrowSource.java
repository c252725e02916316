package dev.sieve.arrow;

import dev.sieve.logical.stats.ColumnStatistics;
import dev.sieve.logical.stats.TableStatistics;
import dev.sieve.optimizer.finetime.FineTimeTable;
import dev.sieve.physical.scans.ColumnarScan;
import dev.sieve.physical.scans.ColumnarTable;
import dev.sieve.runtime.Settings;
import java.util.Map;
import org.apache.calcite.rel.core.TableScan;
import org.jspecify.annotations.Nullable;

/** An {@link ArrowTable} as Sieve's planner sees it, apart from the table's API. */
record ArrowSource(ArrowTable table) implements ColumnarTable, TableStatistics, FineTimeTable {
  @Override
  public ColumnarScan replace(TableScan scan, Settings settings) {
    return SieveArrowScan.replacing(scan, settings);
  }

  @Override
  public @Nullable ColumnStatistics columnStatistics(int column) {
    return table.columns().statistics(column);
  }

  @Override
  public Map<Integer, Integer> finerDigits() {
    return table.columns().finerDigits();
  }

  @Override
  public ArrowTable withExactTimes(int scale) {
    return table.withExactTimes(scale);
  }
}
