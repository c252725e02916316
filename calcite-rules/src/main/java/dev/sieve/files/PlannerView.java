package dev.sieve.files;

import dev.sieve.logical.stats.ColumnStatistics;
import dev.sieve.logical.stats.TableStatistics;
import dev.sieve.optimizer.finetime.FineTimeTable;
import dev.sieve.physical.scans.ColumnarScan;
import dev.sieve.physical.scans.ColumnarTable;
import dev.sieve.runtime.Settings;
import java.util.Map;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.schema.Table;
import org.jspecify.annotations.Nullable;

/** A table as Sieve's planner sees it, apart from the table's API. */
record PlannerView(DatasetTable table) implements ColumnarTable, TableStatistics, FineTimeTable {
  @Override
  public ColumnarScan replace(TableScan scan, Settings settings) {
    return SieveDatasetScan.replacing(scan, settings);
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
  public Table withExactTimes(int scale) {
    return table.withExactTimes(scale);
  }
}
