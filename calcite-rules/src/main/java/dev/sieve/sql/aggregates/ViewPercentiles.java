package dev.sieve.sql.aggregates;

import dev.sieve.logical.Nodes;
import dev.sieve.physical.aggregates.ExtraFunction;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Refuses a view whose continuous percentile would be cut to an integer.
 *
 * <p>The fault: Calcite derives a view's row type with its own validator, for which a percentile of
 * integers is an integer, and casts the view's rows to that type.
 */
public final class ViewPercentiles {
  private ViewPercentiles() {}

  /** Returns the expanded view, whose row type Calcite has declared. */
  public static RelRoot check(RelRoot view, RelDataType declared) {
    List<RelDataType> actual = RelOptUtil.getFieldTypeList(view.validatedRowType);
    for (RelDataTypeField field : declared.getFieldList()) {
      if (SqlTypeUtil.isIntType(field.getType())
          && field.getIndex() < actual.size()
          && SqlTypeUtil.isApproximateNumeric(actual.get(field.getIndex()))
          && Nodes.any(view.rel, ViewPercentiles::hasPercentile)) {
        throw new UnsupportedOperationException(
            "The view's column "
                + field.getName()
                + " would cut a PERCENTILE_CONT to an integer. In the view, order it by CAST(... AS DOUBLE)");
      }
    }
    return view;
  }

  private static boolean hasPercentile(RelNode rel) {
    return rel instanceof Aggregate aggregate
        && aggregate.getAggCallList().stream()
            .anyMatch(call -> call.getAggregation() instanceof ExtraFunction);
  }
}
