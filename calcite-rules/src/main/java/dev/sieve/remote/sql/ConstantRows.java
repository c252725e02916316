package dev.sieve.remote.sql;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.list.ListOperator;
import dev.sieve.remote.operator.LocalRows;
import dev.sieve.remote.product.Capability;
import dev.sieve.remote.text.ItemSource;
import dev.sieve.remote.text.RemoteDialect;
import dev.sieve.remote.text.ValueRow;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Finds the trees whose rows are written into a statement as values. */
final class ConstantRows {
  private ConstantRows() {}

  /** Returns null if the database has to compute the rows. */
  static @Nullable ItemSource of(RelNode rel) {
    if (!(rel instanceof LocalRows || rel instanceof Values)
        || !rel.getRowType().getFieldList().stream()
            .allMatch(field -> isWritable(field.getType()))) {
      return null;
    } else if (rel instanceof Values values) {
      List<ValueRow> rows = new ArrayList<>();
      for (List<RexLiteral> tuple : values.getTuples()) {
        List<@Nullable Object> row = new ArrayList<>();
        tuple.forEach(field -> row.add(value(field.getValueAs(Comparable.class), field.getType())));
        rows.add(new ValueRow(row));
      }
      return new ItemSource.Fixed(rows);
    }
    return new ItemSource.Local(((LocalRows) rel).input());
  }

  /** The expressions of each row of a tree that reads no table, or null if it reads one. */
  static @Nullable List<List<RexNode>> tuples(RelNode rel) {
    List<List<RexNode>> rows = new ArrayList<>();
    if (rel instanceof Values values) {
      values.getTuples().forEach(tuple -> rows.add(List.copyOf(tuple)));
      return rows;
    }
    Project project =
        rel instanceof Project plain && !plain.containsOver() && plain.getVariablesSet().isEmpty()
            ? plain
            : null;
    if (project == null && !(rel instanceof Union union && union.all)) {
      return null;
    }
    for (RelNode input : rel.getInputs()) {
      List<List<RexNode>> below = tuples(input);
      if (below == null
          || (project != null
              && !below.stream().flatMap(List::stream).allMatch(Scalars::isDeterministic))) {
        return null;
      }
      below.forEach(
          row ->
              rows.add(
                  project == null
                      ? row
                      : Scalars.substitute(Nodes.rex(rel), project.getProjects(), row)));
    }
    return rows;
  }

  /** The items of a call of a {@link ListOperator}. */
  static ItemSource ofList(RexCall call, RemoteDialect dialect) {
    boolean padded = !dialect.has(Capability.TRIMS_CHAR);
    ListOperator list = (ListOperator) call.getOperator();
    return new ItemSource.Listed(
        list.list().items(),
        List.copyOf(RexUtil.types(call.operands)),
        padded,
        list.describeItems());
  }

  /** A literal's value. That of a REAL may have more digits than a REAL has. */
  static @Nullable Object value(@Nullable Object held, RelDataType type) {
    return held instanceof Number number && type.getSqlTypeName() == SqlTypeName.REAL
        ? (Object) number.floatValue()
        : held;
  }

  /** Whether values of a type have literals or parameters that any database takes. */
  static boolean isWritable(RelDataType type) {
    return (SqlTypeUtil.isAtomic(type)
            || SqlTypeUtil.isNull(type)
            || type.getSqlTypeName() == SqlTypeName.ANY)
        && !SqlTypeUtil.isInterval(type)
        && !SqlTypeName.TZ_TYPES.contains(type.getSqlTypeName());
  }
}
