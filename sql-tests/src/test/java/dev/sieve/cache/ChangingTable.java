package dev.sieve.cache;

import dev.sieve.data.HeapTable;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.ScannableTable;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.schema.impl.AbstractTable;

/** One table object whose columns, statistics and rows the host changes. */
final class ChangingTable extends AbstractTable implements ScannableTable {
  HeapTable rows;

  @Override
  public RelDataType getRowType(RelDataTypeFactory types) {
    return rows.getRowType(types);
  }

  @Override
  public Statistic getStatistic() {
    return rows.getStatistic();
  }

  @Override
  public Enumerable<Object[]> scan(DataContext root) {
    return rows.scan(root);
  }
}
