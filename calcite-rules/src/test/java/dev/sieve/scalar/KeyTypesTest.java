package dev.sieve.scalar;

import static dev.sieve.scalar.TypeSample.REX;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import dev.sieve.runtime.expr.compare.Order;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds how every pair of types is said to compare against Calcite's evaluated comparisons. */
class KeyTypesTest {
  /** Calcite has no code that compares an unsigned number with another type. */
  static List<TypeSample> types() {
    return TypeSample.ALL.stream().filter(t -> !KeyTypes.isUnsigned(t.type())).toList();
  }

  @ParameterizedTest
  @MethodSource("types")
  void valuesAreEqualAsTheirOrderSays(TypeSample left) {
    List<TypeSample> row = new ArrayList<>(List.of(left));
    List<RexNode> tests = new ArrayList<>();
    for (TypeSample right : types()) {
      if (KeyTypes.order(left.type(), right.type()) != null) {
        tests.add(
            REX.makeCall(SqlStdOperatorTable.EQUALS, left.column(0), right.column(row.size())));
        row.add(right);
      }
    }
    if (tests.isEmpty()) {
      assertNull(KeyTypes.order(left.type(), left.type()));
      return;
    }
    Function<Object[], @Nullable Object[]> code =
        TypeSample.compile(tests, row.toArray(TypeSample[]::new));
    int most = row.stream().mapToInt(type -> type.values().size()).max().orElseThrow();
    for (Object a : left.values()) {
      for (int n = 0; n < most; n++) {
        int at = n;
        Object[] values = row.stream().map(t -> t.values().get(at % t.values().size())).toArray();
        values[0] = a;
        @Nullable Object[] results = code.apply(values);
        for (int i = 1; i < values.length; i++) {
          RelDataType right = row.get(i).type();
          String what = "%s %s = %s %s".formatted(left, a, right, values[i]);
          Order order = Objects.requireNonNull(KeyTypes.order(left.type(), right));
          assertEquals(areEqual(order, a, values[i]), results[i - 1], what);
          if (right.equals(left.type()) && KeyKind.of(right) == KeyKind.EXACT) {
            assertEquals(a.equals(values[i]), results[i - 1], what);
          }
        }
      }
    }
  }

  private static boolean areEqual(Order order, Object a, Object b) {
    return switch (order) {
      case INTEGER, UNSIGNED ->
          a instanceof Number x ? x.longValue() == ((Number) b).longValue() : a.equals(b);
      case DECIMAL -> new BigDecimal(a.toString()).compareTo(new BigDecimal(b.toString())) == 0;
      case FLOAT -> ((Number) a).doubleValue() == ((Number) b).doubleValue();
      case TEXT, BINARY -> a.equals(b);
    };
  }
}
