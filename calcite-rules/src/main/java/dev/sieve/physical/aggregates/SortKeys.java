package dev.sieve.physical.aggregates;

import static java.util.Objects.requireNonNullElse;

import dev.sieve.runtime.aggregate.exact.NumberType;
import dev.sieve.runtime.sort.SortKey;
import dev.sieve.runtime.sort.ValueOrder;
import dev.sieve.runtime.vector.KeyType;
import dev.sieve.scalar.KeyTypes;
import java.util.List;
import org.apache.calcite.jdbc.JavaRecordType;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCollation;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Describes the order of SQL's types to the runtime. */
public final class SortKeys {
  private SortKeys() {}

  /** The key of a field of any type. */
  public static SortKey orNatural(RelFieldCollation field, RelDataType row) {
    RelDataType type = row.getFieldList().get(field.getFieldIndex()).getType();
    return new SortKey(
        field.getFieldIndex(),
        anyOrder(type),
        scale(type),
        field.getDirection().isDescending(),
        field.nullDirection == RelFieldCollation.NullDirection.FIRST);
  }

  /** The order of any type. The values of one that Sieve does not know compare themselves. */
  public static ValueOrder anyOrder(RelDataType type) {
    List<RelDataType> items = List.of();
    if (type.getSqlTypeName() == SqlTypeName.ARRAY && type.getComponentType() != null) {
      items = List.of(type.getComponentType());
    } else if (type.isStruct() && !(type instanceof JavaRecordType)) {
      items = RelOptUtil.getFieldTypeList(type);
    }
    return items.isEmpty()
        ? requireNonNullElse(order(type), new ValueOrder(ValueOrder.Kind.NATURAL, null))
        : new ValueOrder(
            ValueOrder.Kind.NESTED, null, items.stream().map(SortKeys::anyOrder).toList());
  }

  /** Returns null for a ROW, a collection, ANY and a host's own types. */
  public static @Nullable ValueOrder order(RelDataType type) {
    SqlTypeName name = type.getSqlTypeName();
    ValueOrder.Kind kind;
    if (SqlTypeUtil.isCharacter(type)) {
      SqlCollation collation = type.getCollation();
      return new ValueOrder(
          ValueOrder.Kind.TEXT, collation == null ? null : collation.getCollator());
    } else if (name == SqlTypeName.DECIMAL || SqlTypeName.UNSIGNED_TYPES.contains(name)) {
      kind = ValueOrder.Kind.DECIMAL;
    } else if (SqlTypeName.APPROX_TYPES.contains(name)) {
      kind = ValueOrder.Kind.FLOAT;
    } else if (SqlTypeUtil.isBinary(type)) {
      kind = ValueOrder.Kind.BINARY;
    } else if (name == SqlTypeName.UUID || name == SqlTypeName.NULL) {
      kind = ValueOrder.Kind.NATURAL;
    } else if (KeyTypes.of(type, type, false) == KeyType.Basic.INTEGER) {
      kind = ValueOrder.Kind.INTEGER;
    } else {
      return null;
    }
    return new ValueOrder(kind, null);
  }

  public static int scale(RelDataType type) {
    return Formulas.kind(type) == NumberType.Kind.DECIMAL ? type.getScale() : 0;
  }
}
