package dev.sieve.sql.converter;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Makes a result column nullable if the validator has found it so.
 *
 * <p>The fault: Calcite fails if the converter finds it NOT NULL, as on a sum of a rolled-up key.
 */
public final class ResultNulls {
  private ResultNulls() {}

  public static RelNode mend(RelNode plan, @Nullable RelDataType validated) {
    if (validated == null || validated.getFieldCount() > Nodes.width(plan)) {
      return plan;
    }
    RexBuilder rex = Nodes.rex(plan);
    List<RexNode> columns = new ArrayList<>(Nodes.fields(plan));
    for (RelDataTypeField field : validated.getFieldList()) {
      RexNode column = columns.get(field.getIndex());
      RelDataType type = field.getType();
      if (type.isNullable()
          && !column.getType().isNullable()
          && !type.isStruct()
          && SqlTypeUtil.equalSansNullability(rex.getTypeFactory(), type, column.getType())) {
        columns.set(field.getIndex(), Scalars.fit(rex, column, type));
      }
    }
    return columns.equals(Nodes.fields(plan))
        ? plan
        : LogicalProject.create(
            plan, List.of(), columns, plan.getRowType().getFieldNames(), Set.of());
  }
}
