package dev.sieve.scalar;

import dev.sieve.runtime.expr.list.AnyDomain;
import dev.sieve.runtime.expr.list.BinaryDomain;
import dev.sieve.runtime.expr.list.BooleanDomain;
import dev.sieve.runtime.expr.list.DecimalDomain;
import dev.sieve.runtime.expr.list.Domain;
import dev.sieve.runtime.expr.list.FloatDomain;
import dev.sieve.runtime.expr.list.IntegerDomain;
import dev.sieve.runtime.expr.list.IntervalDomain;
import dev.sieve.runtime.expr.list.TemporalDomain;
import dev.sieve.runtime.expr.list.TextDomain;
import dev.sieve.runtime.expr.list.UuidDomain;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * How a set does what {@code key = item} does, for one type of key and one type of item.
 *
 * @param keyCast the type that {@code =} casts the key to, if that can change its value
 */
public record Comparison(Domain domain, @Nullable RelDataType keyCast) {
  /** Where a comparison comes from, which decides whether Calcite's implicit casts are to come. */
  public enum Origin {
    /** The text of a query, where a CHAR is yet to be padded to the length of the other. */
    SQL,
    /** A plan, which holds every cast that there is. */
    PLAN
  }

  /** Returns null if no set compares the two types as {@code =} does. */
  public static @Nullable Comparison of(
      RelDataTypeFactory types, RelDataType key, RelDataType item, Origin origin) {
    if (key.isStruct()
        || !compares(key, item)
        || (key.getSqlTypeName() == SqlTypeName.ANY && origin == Origin.PLAN)) {
      return null;
    }
    if (SqlTypeUtil.isExactNumeric(key) && SqlTypeUtil.isApproximateNumeric(item)) {
      RelDataType cast = types.createSqlType(item.getSqlTypeName());
      return new Comparison(
          new FloatDomain(false), types.createTypeWithNullability(cast, key.isNullable()));
    }
    boolean takesKeyType = takesKeyType(types, key, item, origin);
    Domain domain = domain(key, takesKeyType);
    return domain == null ? null : new Comparison(domain, null);
  }

  private static boolean compares(RelDataType key, RelDataType item) {
    SqlTypeName name = item.getSqlTypeName();
    boolean text = SqlTypeUtil.isCharacter(item);
    if (name == SqlTypeName.NULL) {
      return true;
    } else if (SqlTypeUtil.isNumeric(key)) {
      return text || SqlTypeUtil.isNumeric(item);
    } else if (SqlTypeUtil.isInterval(key)) {
      return key.getSqlTypeName().getFamily() == name.getFamily();
    }
    return switch (key.getSqlTypeName()) {
      case CHAR, VARCHAR ->
          text
              && Objects.equals(key.getCharset(), item.getCharset())
              && (KeyTypes.collator(item) == null
                  || Objects.equals(KeyTypes.collator(key), KeyTypes.collator(item)));
      case BINARY, VARBINARY -> SqlTypeUtil.isBinary(item);
      case DATE, TIMESTAMP -> text || name == SqlTypeName.DATE || name == SqlTypeName.TIMESTAMP;
      case TIME, UUID -> text || name == key.getSqlTypeName();
      default -> name == key.getSqlTypeName();
    };
  }

  /** Whether the item is cast to the key's kind of type, and so padded or read as a REAL. */
  private static boolean takesKeyType(
      RelDataTypeFactory types, RelDataType key, RelDataType item, Origin origin) {
    if (SqlTypeUtil.equalSansNullability(types, key, item)) {
      return true;
    }
    boolean coerced = origin == Origin.SQL && !RelDataTypeFactoryImpl.isJavaType(key);
    if (SqlTypeUtil.isString(key) ? !coerced : coerced) {
      return coerced;
    }
    RelDataType common = types.leastRestrictive(List.of(key, item));
    return common == null || common.getSqlTypeName() == key.getSqlTypeName();
  }

  private static @Nullable Domain domain(RelDataType key, boolean takesKeyType) {
    Integer width = takesKeyType && key.getPrecision() >= 0 ? key.getPrecision() : null;
    if (SqlTypeUtil.isInterval(key)) {
      return new IntervalDomain(key.getSqlTypeName().getEndUnit().multiplier);
    }
    return switch (key.getSqlTypeName()) {
      case BOOLEAN -> new BooleanDomain();
      case TINYINT -> new IntegerDomain(Byte.BYTES, true);
      case SMALLINT -> new IntegerDomain(Short.BYTES, true);
      case INTEGER -> new IntegerDomain(Integer.BYTES, true);
      case BIGINT -> new IntegerDomain(Long.BYTES, true);
      case UTINYINT -> new IntegerDomain(Byte.BYTES, false);
      case USMALLINT -> new IntegerDomain(Short.BYTES, false);
      case UINTEGER -> new IntegerDomain(Integer.BYTES, false);
      case UBIGINT -> new IntegerDomain(Long.BYTES, false);
      case DECIMAL -> new DecimalDomain(Math.max(key.getScale(), 0));
      case REAL -> new FloatDomain(takesKeyType);
      case FLOAT, DOUBLE -> new FloatDomain(false);
      case DATE -> TemporalDomain.DATE;
      case TIME, TIME_WITH_LOCAL_TIME_ZONE -> TemporalDomain.TIME;
      case TIMESTAMP, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> TemporalDomain.TIMESTAMP;
      case CHAR -> new TextDomain(width, KeyTypes.collator(key));
      case VARCHAR -> new TextDomain(null, KeyTypes.collator(key));
      case BINARY -> new BinaryDomain(width);
      case VARBINARY -> new BinaryDomain(null);
      case UUID -> new UuidDomain();
      case ANY -> new AnyDomain();
      default -> null;
    };
  }
}
