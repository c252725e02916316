package dev.sieve.runtime.spill;

import static java.util.Objects.requireNonNull;

import java.io.InvalidClassException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes Calcite's VARIANT values apart, and puts them together again. They are not serializable and
 * show no fields, and the runtime is not compiled against their module.
 */
@SuppressWarnings("EnumOrdinal") // The file ends with its query.
final class Variants {
  private static final String PACKAGE = "org.apache.calcite.runtime.";
  private static final String VALUE = PACKAGE + "variant.VariantNonNull";
  private static final String NULL = PACKAGE + "variant.VariantSqlNull";

  private final Field type;
  private final Field rounding;
  private final Field value;
  private final Method create;
  private final Object[] types;

  /** The type for which Calcite takes a value as it is. */
  private final Object unconverted;

  Variants(Class<?> sample) throws InvalidClassException {
    try {
      ClassLoader loader = sample.getClassLoader();
      Class<?> basic = Class.forName(PACKAGE + "rtti.BasicSqlTypeRtti", true, loader);
      Class<?> nonNull = Class.forName(VALUE, true, loader);
      this.type = open(nonNull.getSuperclass(), "runtimeType");
      this.rounding = open(nonNull, "roundingMode");
      this.value = open(nonNull, "value");
      this.create =
          nonNull.getMethod("create", RoundingMode.class, Object.class, basic.getSuperclass());
      this.types = type.getType().getEnumConstants();
      this.unconverted =
          basic
              .getConstructor(type.getType())
              .newInstance(type.getType().getField("VARIANT").get(null));
    } catch (ReflectiveOperationException e) {
      throw changed(e);
    }
  }

  /** Whether a value is a VARIANT, other than the one object that is JSON's null. */
  static boolean hasFields(Object value) {
    return value.getClass().getName().equals(VALUE) || value.getClass().getName().equals(NULL);
  }

  static boolean isJsonNull(Object value) {
    return value.getClass().getName().equals(PACKAGE + "variant.VariantNull");
  }

  List<@Nullable Object> fields(Object variant) throws InvalidClassException {
    try {
      boolean known = value.getDeclaringClass().isInstance(variant);
      return Arrays.<@Nullable Object>asList(
          ((Enum<?>) type.get(variant)).ordinal(),
          known ? ((RoundingMode) rounding.get(variant)).ordinal() : 0,
          known ? value.get(variant) : null);
    } catch (ReflectiveOperationException e) {
      throw changed(e);
    }
  }

  Object rebuild(@Nullable Object[] fields) throws InvalidClassException {
    try {
      RoundingMode mode = RoundingMode.values()[(Integer) requireNonNull(fields[1])];
      Object variant = create.invoke(null, mode, fields[2], unconverted);
      type.set(variant, types[(Integer) requireNonNull(fields[0])]);
      return variant;
    } catch (ReflectiveOperationException e) {
      throw changed(e);
    }
  }

  private static Field open(Class<?> owner, String name) throws NoSuchFieldException {
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  private static InvalidClassException changed(ReflectiveOperationException cause) {
    InvalidClassException e =
        new InvalidClassException(VALUE, "this Calcite's VARIANT is not known");
    e.initCause(cause);
    return e;
  }
}
