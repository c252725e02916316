package dev.sieve.logical.stats;

import com.google.common.collect.Range;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.schema.Table;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** Estimates a table from what it or its host declares. It never reads one. */
final class ScanEstimates {
  /** What Calcite says of a table without a row count. */
  private static final double CALCITES_GUESS = 100;

  /** A table of unknown size is not taken for a tiny one, which would be joined without care. */
  private static final double UNKNOWN_ROWS = 10_000;

  /** A database's table is taken for a large one, so that local tables are built and filter it. */
  private static final double UNKNOWN_REMOTE_ROWS = 1_000_000;

  /**
   * Without statistics, a table's first column is taken for its key, and any other number to have
   * this many rows for each value. So a join on a key goes before a join of two other columns.
   */
  private static final double ROWS_PER_VALUE = 10;

  private ScanEstimates() {}

  static Estimate of(TableScan scan) {
    Table table = scan.getTable().unwrap(Table.class);
    double declared = scan.getCluster().getMetadataQuery().getRowCount(scan);
    boolean unknown =
        declared == CALCITES_GUESS && table != null && table.getStatistic().getRowCount() == null;
    double rows =
        unknown
            ? ((scan.getConvention() == Convention.NONE || scan instanceof EnumerableRel)
                ? UNKNOWN_ROWS
                : UNKNOWN_REMOTE_ROWS)
            : Estimate.bounded(declared);
    return new Estimate(rows, field -> column(scan, field, rows, unknown));
  }

  private static ColumnEstimate column(
      TableScan scan, int field, double rows, boolean rowsUnknown) {
    // A physical scan may have only some of the table's columns.
    RelDataTypeField own = scan.getRowType().getFieldList().get(field);
    int column = scan.getTable().getRowType().getFieldNames().indexOf(own.getName());
    TableStatistics table = scan.getTable().unwrap(TableStatistics.class);
    ColumnStatistics known = table == null || column < 0 ? null : table.columnStatistics(column);
    if (known != null) {
      Range<Double> range = known.range();
      boolean bounded = range != null && range.hasLowerBound() && range.hasUpperBound();
      double nulls = known.nullShare() > 0 ? Math.min(1, known.nullShare()) : 0;
      return new ColumnEstimate(known.distinct(), nulls, bounded ? range : null, rows, false);
    }
    if (column >= 0 && scan.getTable().isKey(ImmutableBitSet.of(column))) {
      return new ColumnEstimate(rows, 0, null, rows, false);
    }
    Double hosts =
        rowsUnknown
            ? null
            : scan.getCluster()
                .getMetadataQuery()
                .getDistinctRowCount(scan, ImmutableBitSet.of(field), null);
    return hosts != null
        ? new ColumnEstimate(hosts, 0, null, rows, false)
        : new ColumnEstimate(guess(own.getType(), column, rows), 0, null, rows, true);
  }

  /** Other columns, such as text, are usually categories with very few values. */
  private static double guess(RelDataType type, int column, double rows) {
    if (SqlTypeUtil.isBoolean(type)) {
      return 2;
    }
    if (column == 0) {
      return rows;
    }
    return SqlTypeUtil.isNumeric(type)
        ? Math.max(Math.sqrt(rows), rows / ROWS_PER_VALUE)
        : Math.cbrt(rows);
  }
}
