package dev.sieve.physical.recursion;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.Settings;
import dev.sieve.runtime.recursion.WorkTableOperator;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.TransientTable;
import org.apache.calcite.schema.impl.AbstractTable;
import org.jspecify.annotations.Nullable;

/** The work table of one recursion. It holds no rows: each run of the recursion has its own. */
final class WorkTable extends AbstractTable implements TransientTable {
  private final RelDataType rowType;
  private final Settings settings;
  private final WorkTableOperator operator = new WorkTableOperator();

  WorkTable(RelDataType rowType, Settings settings) {
    this.rowType = rowType;
    this.settings = settings;
  }

  static WorkTable of(@Nullable RelOptTable table) {
    return requireNonNull(requireNonNull(table).unwrap(WorkTable.class));
  }

  Settings settings() {
    return settings;
  }

  WorkTableOperator operator() {
    return operator;
  }

  @Override
  public RelDataType getRowType(RelDataTypeFactory types) {
    return types.copyType(rowType);
  }
}
