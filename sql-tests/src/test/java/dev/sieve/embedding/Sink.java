package dev.sieve.embedding;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.calcite.adapter.java.AbstractQueryableTable;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.linq4j.QueryProvider;
import org.apache.calcite.linq4j.Queryable;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.prepare.Prepare;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableModify;
import org.apache.calcite.rel.logical.LogicalTableModify;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.ModifiableTable;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.impl.AbstractTableQueryable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** A table of one BIGINT column, {@code K}, into which rows can be inserted. */
public final class Sink extends AbstractQueryableTable implements ModifiableTable {
  public final List<Object> rows = new ArrayList<>();

  public Sink() {
    super(Long.class);
  }

  @Override
  public RelDataType getRowType(RelDataTypeFactory types) {
    return types.builder().add("K", SqlTypeName.BIGINT).nullable(true).build();
  }

  @Override
  public Collection<Object> getModifiableCollection() {
    return rows;
  }

  @Override
  public TableModify toModificationRel(
      RelOptCluster cluster,
      RelOptTable table,
      Prepare.CatalogReader catalog,
      RelNode input,
      TableModify.Operation operation,
      @Nullable List<String> columns,
      @Nullable List<RexNode> expressions,
      boolean flattened) {
    return LogicalTableModify.create(
        table, catalog, input, operation, columns, expressions, flattened);
  }

  @Override
  public <T> Queryable<T> asQueryable(QueryProvider provider, SchemaPlus schema, String name) {
    return new AbstractTableQueryable<T>(provider, schema, this, name) {
      @Override
      @SuppressWarnings("unchecked") // Calcite asks for the element type that the table declares.
      public Enumerator<T> enumerator() {
        return (Enumerator<T>) Linq4j.enumerator(new ArrayList<>(rows));
      }
    };
  }
}
