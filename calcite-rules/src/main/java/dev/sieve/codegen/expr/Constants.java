package dev.sieve.codegen.expr;

import dev.sieve.runtime.expr.Constant;
import dev.sieve.runtime.vector.ValueType;
import java.util.function.Function;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.runtime.SqlFunctions;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Gives literals and parameters the values that they have in Calcite's generated code. */
final class Constants {
  private Constants() {}

  /** Returns null for anything else, and for a type that takes generated code. */
  static @Nullable Constant of(RexNode node, ValueType type) {
    if (node instanceof RexLiteral literal && (literal.isNull() || type != ValueType.OBJECT)) {
      return Constant.of(type, literal.isNull() ? null : value(literal, type));
    }
    Function<Object, Object> conversion =
        node instanceof RexDynamicParam ? conversion(node.getType(), type) : null;
    if (conversion == null) {
      return null;
    }
    String name = "?" + ((RexDynamicParam) node).getIndex();
    return new Constant(
        type,
        context -> {
          Object given = context.variables().apply(name);
          return given == null ? null : conversion.apply(given);
        });
  }

  private static @Nullable Object value(RexLiteral literal, ValueType type) {
    if (SqlTypeUtil.isNumeric(literal.getType()) && literal.getValue() instanceof Number number) {
      return number(number, type);
    }
    return switch (type) {
      case INT -> literal.getValueAs(Integer.class);
      case LONG -> literal.getValueAs(Long.class);
      case TEXT -> literal.getValueAs(String.class);
      default -> literal.getValue();
    };
  }

  private static @Nullable Function<Object, Object> conversion(
      RelDataType declared, ValueType type) {
    int length = declared.getPrecision();
    if (type == ValueType.OBJECT) {
      return null;
    } else if (SqlTypeUtil.isNumeric(declared)) {
      return given -> number((Number) given, type);
    }
    return switch (declared.getSqlTypeName()) {
      case CHAR ->
          given ->
              length < 0 ? given.toString() : SqlFunctions.truncateOrPad(given.toString(), length);
      case VARCHAR ->
          given -> length < 0 ? given.toString() : SqlFunctions.truncate(given.toString(), length);
      case DATE -> declared.isNullable() ? Integer.class::cast : null;
      default -> null;
    };
  }

  private static Object number(Number number, ValueType type) {
    return switch (type) {
      case DECIMAL -> SqlFunctions.toBigDecimal(number);
      case FLOAT -> (Object) number.floatValue();
      case DOUBLE -> (Object) number.doubleValue();
      default -> type.box(number.longValue());
    };
  }
}
