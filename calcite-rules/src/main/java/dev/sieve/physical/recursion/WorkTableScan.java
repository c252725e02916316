package dev.sieve.physical.recursion;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.adapter.enumerable.JavaRowFormat;
import org.apache.calcite.adapter.enumerable.PhysType;
import org.apache.calcite.adapter.enumerable.PhysTypeImpl;
import org.apache.calcite.linq4j.tree.BlockBuilder;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.ParameterExpression;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.util.BuiltInMethod;

/** Reads the rows that the last round of a {@link SieveRecursion} added. */
final class WorkTableScan extends TableScan implements EnumerableRel {
  WorkTableScan(RelOptCluster cluster, RelOptTable table) {
    super(cluster, cluster.traitSetOf(EnumerableConvention.INSTANCE), List.of(), table);
  }

  /** The parameter through which the generated step gets the rows. */
  static ParameterExpression rows(RelOptTable table) {
    return requireNonNull(table.unwrap(WorkTable.class)).rows();
  }

  /** Returns the result of a node that has its rows as arrays. Calcite has one field bare. */
  static EnumerableRel.Result result(
      EnumerableRelImplementor implementor,
      RelDataType rowType,
      BlockBuilder block,
      Expression arrays) {
    PhysType type = PhysTypeImpl.of(implementor.getTypeFactory(), rowType, JavaRowFormat.ARRAY);
    Expression rows =
        rowType.getFieldCount() == 1
            ? Expressions.call(BuiltInMethod.SLICE0.method, arrays)
            : arrays;
    block.add(Expressions.return_(null, rows));
    return implementor.result(type, block.toBlock());
  }

  @Override
  public EnumerableRel.Result implement(EnumerableRelImplementor implementor, Prefer pref) {
    return result(implementor, getRowType(), new BlockBuilder(), rows(table));
  }
}
