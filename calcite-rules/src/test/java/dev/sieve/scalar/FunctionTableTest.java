package dev.sieve.scalar;

import static dev.sieve.scalar.TypeSample.REX;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FunctionTableTest {
  private static final RexNode ONE = REX.makeExactLiteral(BigDecimal.ONE);

  static List<TypeSample> numbersAndText() {
    return TypeSample.ALL.stream()
        .filter(t -> SqlTypeUtil.isNumeric(t.type()) || SqlTypeUtil.isCharacter(t.type()))
        .filter(t -> !KeyTypes.isUnsigned(t.type()))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("numbersAndText")
  void aHarmlessCallFailsOnNoValues(TypeSample type) {
    RexNode a = type.column(0);
    RexNode b = type.column(1);
    Stream<RexNode> calls =
        SqlTypeUtil.isNumeric(type.type())
            ? Stream.of(
                REX.makeCall(SqlStdOperatorTable.PLUS, a, b),
                REX.makeCall(SqlStdOperatorTable.MINUS, a, b),
                REX.makeCall(SqlStdOperatorTable.MULTIPLY, a, b),
                REX.makeCall(SqlStdOperatorTable.CHECKED_PLUS, a, b),
                REX.makeCall(SqlStdOperatorTable.DIVIDE, a, b),
                REX.makeCall(SqlStdOperatorTable.DIVIDE, a, ONE),
                REX.makeCall(SqlStdOperatorTable.UNARY_MINUS, a),
                REX.makeCall(SqlStdOperatorTable.ABS, a),
                REX.makeCall(SqlStdOperatorTable.LN, a),
                REX.makeCall(SqlStdOperatorTable.LESS_THAN, a, b))
            : Stream.of(
                REX.makeCall(SqlStdOperatorTable.UPPER, a),
                REX.makeCall(SqlStdOperatorTable.CONCAT, a, b),
                REX.makeCall(SqlStdOperatorTable.CHAR_LENGTH, a),
                REX.makeCall(SqlStdOperatorTable.SUBSTRING, a, ONE, ONE),
                REX.makeCall(SqlStdOperatorTable.LIKE, a, REX.makeLiteral("%\\")),
                REX.makeCall(SqlStdOperatorTable.LIKE, a, b, b));
    List<RexNode> harmless = calls.filter(Fallibility::isHarmless).toList();
    assertTrue(harmless.size() >= 3, harmless::toString);
    Function<Object[], @Nullable Object[]> code = TypeSample.compile(harmless, type, type);
    for (Object x : type.values()) {
      for (Object y : type.values()) {
        assertDoesNotThrow(() -> code.apply(new Object[] {x, y}), x + ", " + y + " in " + harmless);
      }
    }
  }

  @Test
  void anUnknownOperatorIsUnsafeWhateverItsKind() {
    for (SqlKind kind : List.of(SqlKind.OTHER_FUNCTION, SqlKind.PLUS, SqlKind.EXTRACT)) {
      RexNode call =
          REX.makeCall(
              new SqlFunction(
                  "F", kind, ReturnTypes.INTEGER, null, null, SqlFunctionCategory.SYSTEM),
              ONE,
              ONE);
      assertEquals(Volatility.UNKNOWN, Volatility.of(call));
      assertEquals(Fallibility.UNKNOWN, Fallibility.of(call));
      assertFalse(Fallibility.isHarmless(REX.makeCall(SqlStdOperatorTable.IS_NULL, call)));
    }
  }

  @Test
  void anExpressionIsAsVolatileAsItsWorstPart() {
    RexNode parameter = REX.makeDynamicParam(ONE.getType(), 0);
    assertEquals(Volatility.IMMUTABLE, Volatility.of(abs(ONE)));
    assertEquals(Volatility.STABLE, Volatility.of(abs(parameter)));
    assertEquals(Volatility.STABLE, Volatility.of(REX.makeCall(SqlStdOperatorTable.CURRENT_DATE)));
    assertEquals(
        Volatility.STABLE, Volatility.of(REX.makeCall(SqlLibraryOperators.CURRENT_DATETIME)));
    assertEquals(
        Volatility.VOLATILE, Volatility.of(abs(REX.makeCall(SqlStdOperatorTable.RAND, ONE))));
    assertEquals(Volatility.VOLATILE, Volatility.of(REX.makeCall(SqlLibraryOperators.RANDOM)));
  }

  private static RexNode abs(RexNode number) {
    return REX.makeCall(SqlStdOperatorTable.ABS, number);
  }
}
