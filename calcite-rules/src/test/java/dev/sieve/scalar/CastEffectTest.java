package dev.sieve.scalar;

import static dev.sieve.scalar.TypeSample.REX;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds what {@link CastEffect} says of every pair of types against Calcite's evaluated casts. */
class CastEffectTest {
  static List<TypeSample> types() {
    return TypeSample.ALL;
  }

  @ParameterizedTest
  @MethodSource("types")
  void aCastDoesNoMoreThanIsSaid(TypeSample from) {
    List<RexNode> casts =
        TypeSample.ALL.stream()
            .filter(to -> !CastEffect.of(from.type(), to.type()).canFail())
            .map(to -> REX.makeAbstractCast(to.type(), from.column(0), false))
            .toList();
    Function<Object[], @Nullable Object[]> code = TypeSample.compile(casts, from);
    for (Object value : from.values()) {
      @Nullable Object[] results =
          assertDoesNotThrow(() -> code.apply(new Object[] {value}), value + " in " + casts);
      for (int i = 0; i < results.length; i++) {
        RexNode cast = casts.get(i);
        CastEffect effect = CastEffect.of(from.type(), cast.getType());
        // Sieve casts an unsigned number to DECIMAL itself.
        if (effect.keepsValues() && !FunctionTable.needsSieve(cast)) {
          assertEquals(exact(value), exact(results[i]), cast.toString());
        }
        if (effect == CastEffect.SAME_KEY) {
          assertEquals(value.toString(), String.valueOf(results[i]), cast.toString());
          assertEquals(
              KeyTypes.of(from.type(), from.type(), false),
              KeyTypes.of(cast.getType(), cast.getType(), false));
          assertTrue(KeyTypes.areAlike(from.type(), cast.getType()));
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INTEGER                           | BIGINT         | SAME_KEY
          JavaType(class java.lang.Integer) | BIGINT         | SAME_KEY
          VARCHAR(2)                        | VARCHAR        | SAME_KEY
          TIMESTAMP(0)                      | TIMESTAMP(3)   | SAME_KEY
          INTEGER                           | DECIMAL(10, 0) | SAME_VALUE
          INTEGER UNSIGNED                  | BIGINT         | SAME_VALUE
          REAL                              | DOUBLE         | SAME_VALUE
          CHAR(2)                           | VARCHAR(4)     | SAME_VALUE
          VARCHAR                           | VARCHAR(2)     | CHANGES
          CHAR(2)                           | CHAR(4)        | CHANGES
          DECIMAL(5, 2)                     | DECIMAL(12, 4) | CHANGES
          BIGINT                            | DOUBLE         | CHANGES
          TIMESTAMP(3)                      | TIMESTAMP(0)   | CHANGES
          TIMESTAMP(3)                      | DATE           | RARELY_FAILS
          BIGINT                            | INTEGER        | FAILS
          INTEGER                           | BIGINT UNSIGNED | FAILS
          VARCHAR                           | INTEGER        | FAILS
          ANY                               | DATE           | FAILS
          """)
  void theUsualCastsAreKnown(String from, String to, CastEffect effect) {
    RexNode column = named(from).column(0);
    RexNode cast = REX.makeAbstractCast(named(to).type(), column, false);
    assertEquals(effect, CastEffect.of(column.getType(), cast.getType()));
    assertSame(effect == CastEffect.SAME_KEY ? column : cast, CastEffect.bareKey(cast));
    assertSame(effect.keepsValues() ? column : cast, CastEffect.bareValue(cast));
  }

  @Test
  void aCastThatLosesNullIsNeverStripped() {
    RexNode cast =
        REX.makeAbstractCast(
            TypeSample.TYPES.createSqlType(SqlTypeName.BIGINT), named("INTEGER").column(0), false);
    assertSame(cast, CastEffect.bareValue(cast));
  }

  private static TypeSample named(String name) {
    return TypeSample.ALL.stream().filter(t -> t.toString().equals(name)).findFirst().orElseThrow();
  }

  private static @Nullable Object exact(@Nullable Object value) {
    if (value instanceof Float || value instanceof Double) {
      return ((Number) value).doubleValue();
    }
    return value instanceof Number ? new BigDecimal(value.toString()).stripTrailingZeros() : value;
  }
}
