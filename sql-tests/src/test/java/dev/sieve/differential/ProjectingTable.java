package dev.sieve.differential;

import dev.sieve.data.HeapTable;
import java.util.Arrays;
import java.util.List;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.ProjectableFilterableTable;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.schema.impl.AbstractTable;

/** Gives only the columns that it is asked for, so that Calcite's planner has a say. */
final class ProjectingTable extends AbstractTable implements ProjectableFilterableTable {
  private final HeapTable table;

  ProjectingTable(HeapTable table) {
    this.table = table;
  }

  @Override
  public RelDataType getRowType(RelDataTypeFactory types) {
    return table.getRowType(types);
  }

  @Override
  public Statistic getStatistic() {
    return table.getStatistic();
  }

  @Override
  public Enumerable<Object[]> scan(DataContext context, List<RexNode> filters, int[] columns) {
    return Linq4j.asEnumerable(table.rows())
        .select(
            row -> columns == null ? row : Arrays.stream(columns).mapToObj(i -> row[i]).toArray());
  }
}
