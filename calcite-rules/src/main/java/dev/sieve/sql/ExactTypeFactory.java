package dev.sieve.sql;

import dev.sieve.logical.list.WideDecimals;
import java.lang.reflect.Type;
import java.util.List;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.sql.type.SqlTypeMappingRule;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Calcite's type factory, except that the common type of exact numbers holds each of them.
 *
 * <p>Calcite cuts the common type of BIGINT and DECIMAL(6, 2) to the type system's greatest
 * precision, DECIMAL(19, 0), and casts the operands of {@code =}, CASE and UNION to that, so that
 * 1.25 becomes 1. Here it is DECIMAL(21, 2).
 */
public final class ExactTypeFactory extends JavaTypeFactoryImpl {
  /** The digits of the greatest BIGINT UNSIGNED, for which Calcite declares 19. */
  private static final int UNSIGNED_DIGITS = 20;

  public ExactTypeFactory(RelDataTypeSystem typeSystem) {
    super(new WideTypeSystem(typeSystem));
  }

  /** This factory in place of Calcite's. A host's own stays. */
  public static JavaTypeFactory over(JavaTypeFactory given) {
    return given.getClass() == JavaTypeFactoryImpl.class
        ? new ExactTypeFactory(given.getTypeSystem())
        : given;
  }

  /** Calcite has Object for a UUID, which its own code for a cast of one does not take. */
  @Override
  public Type getJavaClass(RelDataType type) {
    return type.getSqlTypeName() == SqlTypeName.UUID
        ? java.util.UUID.class
        : super.getJavaClass(type);
  }

  @Override
  public @Nullable RelDataType leastRestrictive(List<RelDataType> types, SqlTypeMappingRule rule) {
    RelDataType stock = super.leastRestrictive(types, rule);
    List<RelDataType> numbers = types.stream().filter(type -> !SqlTypeUtil.isNull(type)).toList();
    if (stock != null
        && isJavaType(stock)
        && !isUnbounded(stock)
        && numbers.stream().allMatch(SqlTypeUtil::isNumeric)) {
      return widestField(numbers, stock, rule);
    }
    if (stock == null
        || !SqlTypeUtil.isDecimal(stock)
        || !numbers.stream().allMatch(SqlTypeUtil::isExactNumeric)
        || numbers.stream().allMatch(type -> holds(stock, type))) {
      return stock;
    }
    // A BigDecimal field declares no scale, and only its own type keeps any value as it is.
    RelDataType common =
        numbers.stream()
            .filter(ExactTypeFactory::isUnbounded)
            .findAny()
            .orElseGet(() -> decimalFor(this, numbers));
    return createTypeWithNullability(common, stock.isNullable());
  }

  /**
   * Java types declare no precision, so of an int and a long Calcite takes whichever comes first.
   */
  private RelDataType widestField(
      List<RelDataType> numbers, RelDataType stock, SqlTypeMappingRule rule) {
    RelDataType sql = super.leastRestrictive(numbers.stream().map(this::toSql).toList(), rule);
    // An exact number that meets a float is rounded to it, as Calcite has it.
    boolean staysReal =
        stock.getSqlTypeName() == SqlTypeName.REAL
            && numbers.stream().noneMatch(type -> type.getSqlTypeName() == SqlTypeName.DOUBLE);
    if (sql == null || staysReal || sql.getSqlTypeName() == stock.getSqlTypeName()) {
      return stock;
    }
    RelDataType widest =
        SqlTypeUtil.isDecimal(sql)
            ? numbers.stream().filter(ExactTypeFactory::isUnbounded).findAny().orElse(sql)
            : sql;
    return createTypeWithNullability(widest, stock.isNullable());
  }

  /** The narrowest DECIMAL NOT NULL that holds every value of these exact types. */
  static RelDataType decimalFor(RelDataTypeFactory factory, List<RelDataType> types) {
    int whole = 0;
    int scale = 0;
    for (RelDataType type : types) {
      RelDataType declared = JavaTypeFactoryImpl.toSql(factory, type);
      whole = Math.max(whole, wholeDigits(declared));
      scale = Math.max(scale, declared.getScale());
    }
    return WideDecimals.type(factory, whole + scale, scale);
  }

  private boolean holds(RelDataType decimal, RelDataType type) {
    if (isUnbounded(decimal) || isUnbounded(type)) {
      return isUnbounded(decimal);
    }
    RelDataType declared = toSql(type);
    return decimal.getScale() >= declared.getScale()
        && wholeDigits(decimal) >= wholeDigits(declared);
  }

  /** Whether it is the type of a BigDecimal field. */
  static boolean isUnbounded(RelDataType type) {
    return isJavaType(type) && SqlTypeUtil.isDecimal(type);
  }

  private static int wholeDigits(RelDataType type) {
    return type.getSqlTypeName() == SqlTypeName.UBIGINT
        ? UNSIGNED_DIGITS
        : type.getPrecision() - type.getScale();
  }
}
