package dev.sieve.scalar;

import dev.sieve.runtime.expr.compare.Order;
import dev.sieve.runtime.vector.KeyType;
import dev.sieve.runtime.vector.ValueType;
import java.text.Collator;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.jdbc.JavaRecordType;
import org.apache.calcite.linq4j.tree.Primitive;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCollation;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * How two types compare, and how to key them so that keys are equal exactly when {@code =} holds.
 */
public final class KeyTypes {
  private KeyTypes() {}

  /**
   * Returns null if Sieve cannot key these types.
   *
   * @param asBytes whether strings and binaries are better compared as bytes
   */
  public static @Nullable KeyType of(RelDataType left, RelDataType right, boolean asBytes) {
    Order order = order(left, right);
    if (order != null) {
      return switch (order) {
        case INTEGER, UNSIGNED -> KeyType.Basic.INTEGER;
        case DECIMAL -> KeyType.Basic.DECIMAL;
        case FLOAT -> KeyType.Basic.FLOAT;
        case TEXT, BINARY -> asBytes ? KeyType.Basic.BYTES : KeyType.Basic.OBJECT;
      };
    }
    Collator collator = collator(left);
    if (collator != null) {
      return collator.equals(collator(right)) ? new KeyType.Collated(collator) : null;
    }
    return left.getSqlTypeName() == SqlTypeName.UUID && right.getSqlTypeName() == SqlTypeName.UUID
        ? KeyType.Basic.OBJECT
        : null;
  }

  /** How Calcite compares two types, or null if no kernel does. */
  public static @Nullable Order order(RelDataType left, RelDataType right) {
    SqlTypeName a = left.getSqlTypeName();
    SqlTypeName b = right.getSqlTypeName();
    if (SqlTypeUtil.isExactNumeric(left) && SqlTypeUtil.isExactNumeric(right)) {
      if (a == SqlTypeName.DECIMAL || b == SqlTypeName.DECIMAL) {
        return Order.DECIMAL;
      } else if (a == SqlTypeName.UBIGINT || b == SqlTypeName.UBIGINT) {
        return isUnsigned(left) && isUnsigned(right) ? Order.UNSIGNED : Order.DECIMAL;
      }
      return Order.INTEGER;
    } else if (SqlTypeUtil.isNumeric(left) && SqlTypeUtil.isNumeric(right)) {
      boolean roundsToReal =
          (a == SqlTypeName.REAL && SqlTypeUtil.isExactNumeric(right))
              || (b == SqlTypeName.REAL && SqlTypeUtil.isExactNumeric(left));
      return roundsToReal || isUnsigned(left) || isUnsigned(right) ? null : Order.FLOAT;
    } else if (SqlTypeUtil.isCharacter(left) && SqlTypeUtil.isCharacter(right)) {
      return collator(left) != null || collator(right) != null ? null : Order.TEXT;
    } else if (SqlTypeUtil.isBinary(left) && SqlTypeUtil.isBinary(right)) {
      return Order.BINARY;
    }
    boolean words =
        SqlTypeUtil.isInterval(left)
            ? a.getFamily() == b.getFamily()
            : a == b && (a == SqlTypeName.BOOLEAN || SqlTypeName.DATETIME_TYPES.contains(a));
    return words ? Order.INTEGER : null;
  }

  /**
   * Whether equal values of two types read alike and sort alike, so that a filter on one applies to
   * the other. The two zeros of a DOUBLE do not.
   */
  public static boolean areAlike(RelDataType a, RelDataType b) {
    return CastEffect.of(a, b) == CastEffect.SAME_KEY
        || CastEffect.of(b, a) == CastEffect.SAME_KEY
        || (SqlTypeUtil.isDecimal(a) && SqlTypeUtil.isDecimal(b));
  }

  /** The collator of a string type that has a collation of its own. */
  public static @Nullable Collator collator(RelDataType type) {
    SqlCollation collation = type.getCollation();
    return collation == null ? null : collation.getCollator();
  }

  public static boolean isUnsigned(RelDataType type) {
    return SqlTypeName.UNSIGNED_TYPES.contains(type.getSqlTypeName());
  }

  /**
   * How to key the values of a group or a set operation. Null for ANY, MAP, MULTISET and a host's
   * own objects.
   */
  public static @Nullable KeyType ofGroup(RelDataType type, boolean asBytes) {
    List<RelDataType> items;
    if (type.getSqlTypeName() == SqlTypeName.NULL) {
      return KeyType.Basic.OBJECT;
    } else if (type.getSqlTypeName() == SqlTypeName.ARRAY && type.getComponentType() != null) {
      items = List.of(type.getComponentType());
    } else if (type.isStruct()
        && type.getSqlTypeName() == SqlTypeName.ROW
        && !(type instanceof JavaRecordType)) {
      items = RelOptUtil.getFieldTypeList(type);
    } else {
      return of(type, type, asBytes);
    }
    List<KeyType> keys = new ArrayList<>();
    for (RelDataType item : items) {
      KeyType key = ofGroup(item, false);
      if (key == null) {
        return null;
      }
      keys.add(key);
    }
    return new KeyType.Nested(List.copyOf(keys));
  }

  /** The class in which Calcite boxes a type, if it is a signed integer's. */
  public static @Nullable ValueType boxing(RelDataType type, JavaTypeFactory typeFactory) {
    Primitive primitive = Primitive.ofBoxOr(typeFactory.getJavaClass(type));
    if (primitive == null) {
      return null;
    }
    return switch (primitive) {
      case BYTE -> ValueType.BYTE;
      case SHORT -> ValueType.SHORT;
      case INT -> ValueType.INT;
      case LONG -> ValueType.LONG;
      default -> null;
    };
  }
}
