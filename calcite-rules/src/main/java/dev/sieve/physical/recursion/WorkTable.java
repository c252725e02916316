package dev.sieve.physical.recursion;

import java.lang.reflect.Modifier;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.ParameterExpression;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.TransientTable;
import org.apache.calcite.schema.impl.AbstractTable;

/** The work table of one recursion. It holds no rows: each round is handed its own. */
final class WorkTable extends AbstractTable implements TransientTable {
  private final RelDataType rowType;
  private final ParameterExpression rows;

  WorkTable(RelDataType rowType, int number) {
    this.rowType = rowType;
    this.rows = Expressions.parameter(Modifier.FINAL, Enumerable.class, "workTable" + number);
  }

  ParameterExpression rows() {
    return rows;
  }

  @Override
  public RelDataType getRowType(RelDataTypeFactory types) {
    return types.copyType(rowType);
  }
}
