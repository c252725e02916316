package dev.sieve.scalar;

import java.math.BigDecimal;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;

/**
 * A builder for {@code RexExecutor.reduce} that refuses to change a computed value, so that its
 * expression stays. Calcite's rounds the value to its declared type, though a quotient, or a
 * timestamp less a fraction of a second, has more digits.
 */
public final class ExactLiterals extends RexBuilder {
  private static final Set<Class<?>> READABLE =
      Set.of(
          Boolean.class,
          Byte.class,
          Short.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class,
          BigDecimal.class,
          String.class);

  public ExactLiterals(RexBuilder rex) {
    super(rex.getTypeFactory());
  }

  @Override
  public RexNode makeLiteral(@Nullable Object value, RelDataType type, boolean allowCast) {
    RexNode made = super.makeLiteral(value, type, allowCast);
    if (value == null
        || (RexUtil.removeCast(made) instanceof RexLiteral literal && holds(literal, value))) {
      return made;
    }
    throw new ArithmeticException("No literal of type " + type + " is " + value);
  }

  private static boolean holds(RexLiteral literal, Object value) {
    return value.equals(
        READABLE.contains(value.getClass())
            ? literal.getValueAs(value.getClass())
            : literal.getValue());
  }
}
