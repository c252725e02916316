package dev.sieve.codegen.expr;

import com.google.common.collect.Comparators;
import dev.sieve.runtime.expr.Constant;
import dev.sieve.runtime.expr.Expression;
import dev.sieve.runtime.expr.function.Call;
import dev.sieve.runtime.expr.function.DecimalKernels;
import dev.sieve.runtime.expr.function.DoubleKernels;
import dev.sieve.runtime.expr.function.IntegerKernels;
import dev.sieve.runtime.expr.function.Kernel;
import dev.sieve.runtime.vector.ValueType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.linq4j.tree.Primitive;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** The forms in which kernels compute the values of SQL's types. */
final class ValueTypes {
  private static final Map<Type, ValueType> BY_CLASS =
      Map.of(
          Boolean.class,
          ValueType.BOOLEAN,
          Byte.class,
          ValueType.BYTE,
          Short.class,
          ValueType.SHORT,
          Integer.class,
          ValueType.INT,
          Long.class,
          ValueType.LONG,
          Float.class,
          ValueType.FLOAT,
          Double.class,
          ValueType.DOUBLE,
          BigDecimal.class,
          ValueType.DECIMAL,
          String.class,
          ValueType.TEXT,
          ByteString.class,
          ValueType.BINARY);

  private ValueTypes() {}

  /**
   * The form of the class that Calcite has for a type. It is OBJECT if no kernel knows the class.
   */
  static ValueType of(RelDataType type, JavaTypeFactory factory) {
    return BY_CLASS.getOrDefault(Primitive.box(factory.getJavaClass(type)), ValueType.OBJECT);
  }

  static boolean isInteger(ValueType type) {
    return type == ValueType.BYTE
        || type == ValueType.SHORT
        || type == ValueType.INT
        || type == ValueType.LONG;
  }

  static boolean isExact(ValueType type) {
    return isInteger(type) || type == ValueType.DECIMAL;
  }

  /** The form to which Calcite converts two numbers before it combines them, if kernels can. */
  static @Nullable ValueType common(ValueType a, ValueType b) {
    if (isExact(a) && isExact(b)) {
      return Comparators.max(a, b);
    } else if (a == b) {
      return a.isFloatingPoint() ? a : null;
    }
    boolean numbers = (isExact(a) || a.isFloatingPoint()) && (isExact(b) || b.isFloatingPoint());
    return numbers && (a == ValueType.DOUBLE || b == ValueType.DOUBLE) ? ValueType.DOUBLE : null;
  }

  /** A number in the form that {@link #common} gave for it. */
  static Expression convert(Expression number, ValueType to) {
    ValueType from = number.type();
    if (from == to) {
      return number;
    }
    Kernel kernel;
    if (to == ValueType.DECIMAL) {
      kernel = DecimalKernels.ofIntegers();
    } else if (to != ValueType.DOUBLE) {
      kernel = IntegerKernels.widen(to);
    } else if (from == ValueType.DECIMAL) {
      kernel = DoubleKernels.ofDecimals().orCall(given -> ((BigDecimal) given).doubleValue());
    } else {
      kernel =
          from == ValueType.FLOAT
              ? DoubleKernels.unary(to, value -> value)
              : DoubleKernels.ofIntegers();
    }
    Expression converted = new Call(to, List.of(number), kernel);
    return number instanceof Constant ? Constant.computed(converted) : converted;
  }
}
