package dev.sieve.codegen;

import dev.sieve.runtime.vector.KeyType;
import dev.sieve.runtime.vector.ValueType;
import java.text.Collator;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.jdbc.JavaRecordType;
import org.apache.calcite.linq4j.tree.Primitive;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCollation;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Chooses how to key two SQL types so that the keys are equal exactly when {@code =} is TRUE. */
public final class KeyTypes {
  private KeyTypes() {}

  /**
   * Returns null if Sieve cannot key these types.
   *
   * @param asBytes whether strings and binaries are better compared as bytes
   */
  public static @Nullable KeyType of(RelDataType left, RelDataType right, boolean asBytes) {
    SqlTypeName a = left.getSqlTypeName();
    SqlTypeName b = right.getSqlTypeName();
    if (isInteger(a) && isInteger(b)) {
      // The upper half of BIGINT UNSIGNED has the bits of the negative numbers.
      boolean clash =
          (a == SqlTypeName.UBIGINT && isSigned(b)) || (b == SqlTypeName.UBIGINT && isSigned(a));
      return clash ? KeyType.Basic.DECIMAL : KeyType.Basic.INTEGER;
    }
    if (isExact(a) && isExact(b)) {
      return KeyType.Basic.DECIMAL;
    }
    if (comparesAsDouble(a, b) || comparesAsDouble(b, a)) {
      return KeyType.Basic.FLOAT;
    }
    if (SqlTypeUtil.isCharacter(left) && SqlTypeUtil.isCharacter(right)) {
      Collator collator = collator(left);
      if (!Objects.equals(collator, collator(right))) {
        return null;
      }
      return collator != null ? new KeyType.Collated(collator) : text(asBytes);
    }
    if (SqlTypeUtil.isBinary(left) && SqlTypeUtil.isBinary(right)) {
      return text(asBytes);
    }
    if (SqlTypeUtil.isInterval(left) && a.getFamily() == b.getFamily()) {
      return KeyType.Basic.INTEGER;
    }
    if (a == b && (a == SqlTypeName.BOOLEAN || SqlTypeName.DATETIME_TYPES.contains(a))) {
      return KeyType.Basic.INTEGER;
    }
    return a == b && a == SqlTypeName.UUID ? KeyType.Basic.OBJECT : null;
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

  private static KeyType text(boolean asBytes) {
    return asBytes ? KeyType.Basic.BYTES : KeyType.Basic.OBJECT;
  }

  private static @Nullable Collator collator(RelDataType type) {
    SqlCollation collation = type.getCollation();
    return collation == null ? null : collation.getCollator();
  }

  private static boolean comparesAsDouble(SqlTypeName a, SqlTypeName b) {
    boolean approximate = SqlTypeName.APPROX_TYPES.contains(a);
    return approximate
        && (SqlTypeName.APPROX_TYPES.contains(b) || (a != SqlTypeName.REAL && isExact(b)));
  }

  private static boolean isSigned(SqlTypeName type) {
    return SqlTypeName.INT_TYPES.contains(type);
  }

  private static boolean isInteger(SqlTypeName type) {
    return isSigned(type) || SqlTypeName.UNSIGNED_TYPES.contains(type);
  }

  private static boolean isExact(SqlTypeName type) {
    return isInteger(type) || type == SqlTypeName.DECIMAL;
  }
}
