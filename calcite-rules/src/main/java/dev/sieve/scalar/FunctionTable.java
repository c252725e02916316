package dev.sieve.scalar;

import com.google.common.collect.ImmutableMap;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlInternalOperators;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.NlsString;

/**
 * What is known of each operator, apart from its operands' own calls. {@link Volatility} and {@link
 * Fallibility} say the same of whole expressions. An operator that is not here is UNKNOWN in both.
 */
public final class FunctionTable {
  /** Calcite's own operators, whose flags for determinism can be trusted. */
  private static final Set<SqlOperator> BUILT_IN =
      declaredIn(SqlStdOperatorTable.class, SqlLibraryOperators.class, SqlInternalOperators.class);

  private static final Set<SqlKind> LOGIC =
      EnumSet.of(
          SqlKind.AND,
          SqlKind.OR,
          SqlKind.NOT,
          SqlKind.CASE,
          SqlKind.COALESCE,
          SqlKind.IS_NULL,
          SqlKind.IS_NOT_NULL,
          SqlKind.IS_TRUE,
          SqlKind.IS_NOT_TRUE,
          SqlKind.IS_FALSE,
          SqlKind.IS_NOT_FALSE,
          SqlKind.ROW,
          SqlKind.SAFE_CAST);

  /** The functions that have no kind of their own. */
  private static final Map<SqlOperator, Fallibility> FUNCTIONS =
      ImmutableMap.<SqlOperator, Fallibility>builder()
          .put(SqlStdOperatorTable.UPPER, Fallibility.NONE)
          .put(SqlStdOperatorTable.LOWER, Fallibility.NONE)
          .put(SqlStdOperatorTable.CONCAT, Fallibility.NONE)
          .put(SqlStdOperatorTable.CHAR_LENGTH, Fallibility.NONE)
          .put(SqlStdOperatorTable.CHARACTER_LENGTH, Fallibility.NONE)
          .put(SqlStdOperatorTable.ABS, Fallibility.NONE)
          .put(SqlStdOperatorTable.LN, Fallibility.KNOWN)
          .put(SqlStdOperatorTable.LOG10, Fallibility.KNOWN)
          .put(SqlStdOperatorTable.SQRT, Fallibility.KNOWN)
          .put(SqlStdOperatorTable.POWER, Fallibility.KNOWN)
          .put(SqlStdOperatorTable.ELEMENT, Fallibility.KNOWN)
          .buildOrThrow();

  private FunctionTable() {}

  public static Volatility volatility(RexCall call) {
    SqlOperator operator = OperatorAlias.resolve(call).getOperator();
    if (!operator.isDeterministic()) {
      return Volatility.VOLATILE;
    } else if (call instanceof RexSubQuery
        || (operator.equals(SqlLibraryOperators.AGE) && call.operands.size() == 1)
        || !(isSieves(operator) || BUILT_IN.contains(operator))) {
      // The AGE of one timestamp reads the clock anew for each row.
      return Volatility.UNKNOWN;
    }
    // Some functions without operands read the clock, and do not say so.
    return operator.isDynamicFunction() || call.operands.isEmpty()
        ? Volatility.STABLE
        : Volatility.IMMUTABLE;
  }

  static Fallibility fallibility(RexCall given) {
    RexCall call = OperatorAlias.resolve(given);
    SqlOperator operator = call.getOperator();
    List<RexNode> operands = call.getOperands();
    if (isSieves(operator) || call.isA(LOGIC)) {
      return Fallibility.NONE;
    } else if (!BUILT_IN.contains(operator)) {
      return Fallibility.UNKNOWN;
    } else if (call.isA(SqlKind.CAST)) {
      return ofCast(operands, call.getType());
    }
    boolean typed =
        operands.stream().noneMatch(o -> o.getType().getSqlTypeName() == SqlTypeName.ANY);
    if (operator.equals(SqlStdOperatorTable.SUBSTRING)) {
      return typed && (operands.size() < 3 || isPositive(operands.get(2)))
          ? Fallibility.NONE
          : Fallibility.KNOWN;
    } else if (isDivision(call)) {
      return isPositive(operands.get(1)) ? Fallibility.NONE : Fallibility.KNOWN;
    }
    boolean total =
        switch (call.getKind()) {
          case PLUS, MINUS, TIMES, MINUS_PREFIX, PLUS_PREFIX -> wrapsRound(call.getType());
          case LIKE ->
              operator.equals(SqlStdOperatorTable.LIKE)
                  && operands.size() == 2
                  && literalText(operands.get(1)).indexOf('\0') < 0;
          case TRIM ->
              operands.get(1) instanceof RexLiteral && literalText(operands.get(1)).length() == 1;
          case EXTRACT, SEARCH -> true;
          default -> call.isA(SqlKind.BINARY_COMPARISON);
        };
    return typed && total
        ? Fallibility.NONE
        : FUNCTIONS.getOrDefault(operator, Fallibility.UNKNOWN);
  }

  /**
   * Whether only one of Sieve's nodes can run an expression: it has a {@link RuntimeCall}, or
   * orders unsigned integers, which Calcite cannot, or casts one to DECIMAL, which Calcite does by
   * way of a double, or casts items that may be NULL, or compares an untyped NULL, or has a seed,
   * whose generator Calcite would keep from one execution to the next.
   */
  public static boolean needsSieve(RexNode expression) {
    return expression instanceof RexCall call
        && (call.getOperator() instanceof RuntimeCall
            || (!call.operands.isEmpty()
                && KeyTypes.isUnsigned(call.operands.get(0).getType())
                && (call.isA(SqlKind.ORDER_COMPARISON)
                    || call.isA(SqlKind.SEARCH)
                    || (call.isA(SqlKind.CAST) && SqlTypeUtil.isDecimal(call.getType()))))
            || comparesBoxes(call)
            || comparesUntypedNull(call)
            || castsNullItems(call)
            || isSeeded(call)
            || call.getOperands().stream().anyMatch(FunctionTable::needsSieve));
  }

  /** Whether a comparison is UNKNOWN by the type of an operand. Calcite has no code for that. */
  public static boolean comparesUntypedNull(RexCall call) {
    return (call.isA(SqlKind.ORDER_COMPARISON) || call.isA(SqlKind.BINARY_EQUALITY))
        && RexUtil.types(call.operands).stream().anyMatch(SqlTypeUtil::isNull);
  }

  static boolean isDivision(RexCall call) {
    return call.isA(SqlKind.DIVIDE) || call.isA(SqlKind.CHECKED_DIVIDE) || call.isA(SqlKind.MOD);
  }

  static boolean isPositive(RexNode node) {
    return CastEffect.bareValue(node) instanceof RexLiteral literal
        && literal.getValue() instanceof Number number
        && number.doubleValue() > 0;
  }

  private static Fallibility ofCast(List<RexNode> operands, RelDataType to) {
    RexNode operand = operands.get(0);
    if (operand instanceof RexLiteral || operand instanceof RexDynamicParam) {
      // No guard can help it: it fails on every row or on none.
      return Fallibility.NONE;
    }
    RelDataType from = operand.getType();
    CastEffect effect = CastEffect.of(from, to);
    if (effect == CastEffect.FAILS || operands.size() > 1) {
      return Fallibility.KNOWN;
    }
    // Arithmetic may give more digits than its type declares, and a cast is what checks that.
    boolean checksDigits =
        operand instanceof RexCall && SqlTypeUtil.isDecimal(from) && SqlTypeUtil.isExactNumeric(to);
    return effect == CastEffect.RARELY_FAILS
            || checksDigits
            || (from.isNullable() && !to.isNullable())
        ? Fallibility.UNKNOWN
        : Fallibility.NONE;
  }

  private static boolean castsNullItems(RexCall call) {
    RelDataType item = call.getType().getComponentType();
    return call.isA(SqlKind.CAST) && item != null && item.isNullable();
  }

  private static boolean isSeeded(RexCall call) {
    return call.getOperator().equals(SqlStdOperatorTable.RAND)
        ? call.operands.size() == 1
        : call.getOperator().equals(SqlStdOperatorTable.RAND_INTEGER) && call.operands.size() == 2;
  }

  private static boolean isSieves(SqlOperator operator) {
    return operator instanceof RuntimeCall
        || operator instanceof InternalFunction
        || operator instanceof Retyping;
  }

  /**
   * Unchecked arithmetic still fails when it leaves the range of a small or an unsigned integer.
   */
  private static boolean wrapsRound(RelDataType type) {
    SqlTypeName name = type.getSqlTypeName();
    return name != SqlTypeName.TINYINT
        && name != SqlTypeName.SMALLINT
        && !KeyTypes.isUnsigned(type);
  }

  /** The text of a literal. Anything else counts as U+0000, which LIKE takes for an escape. */
  private static String literalText(RexNode node) {
    return node instanceof RexLiteral literal && literal.getValue() instanceof NlsString text
        ? text.getValue()
        : "\0";
  }

  /**
   * Calcite finds 1.0 distinct from 1.00, one zero from the other, and texts that their collation
   * takes for equal, because their boxes differ.
   */
  public static boolean comparesBoxes(RexCall call) {
    return (call.isA(SqlKind.IS_DISTINCT_FROM) || call.isA(SqlKind.IS_NOT_DISTINCT_FROM))
        && RexUtil.types(call.getOperands()).stream()
            .anyMatch(type -> KeyKind.of(type) == KeyKind.INEXACT);
  }

  private static Set<SqlOperator> declaredIn(Class<?>... tables) {
    Set<SqlOperator> operators = new HashSet<>();
    for (Class<?> table : tables) {
      for (Field field : table.getFields()) {
        try {
          if (Modifier.isStatic(field.getModifiers())
              && field.get(null) instanceof SqlOperator operator) {
            operators.add(operator);
          }
        } catch (IllegalAccessException e) {
          throw new IllegalStateException(e);
        }
      }
    }
    return operators;
  }
}
