package dev.sieve.remote.sql;

import com.google.common.collect.Sets;
import dev.sieve.remote.operator.AtMostOne;
import dev.sieve.remote.operator.ExactText;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.adapter.enumerable.RexImpTable;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.fun.SqlStringContextVariable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlUserDefinedFunction;
import org.jspecify.annotations.Nullable;

/** Tells under which shape a call stands in a product's list. */
final class CallShapes {
  /** A library's function may have the name of a standard one, and another meaning. */
  private static final Set<SqlOperator> STANDARD = Sets.newIdentityHashSet();

  static {
    STANDARD.addAll(SqlStdOperatorTable.instance().getOperatorList());
    STANDARD.addAll(List.of(SqlLibraryOperators.ILIKE, ExactText.INSTANCE, AtMostOne.INSTANCE));
  }

  private CallShapes() {}

  /** Returns null if no list can hold the call. */
  static @Nullable String of(RexCall call) {
    SqlOperator operator = call.getOperator();
    int count = call.operandCount();
    if (!STANDARD.contains(operator) || operator.equals(SqlStdOperatorTable.DIVIDE_INTEGER)) {
      return null;
    }
    String name = operator.getName();
    return switch (call.getKind()) {
      case PLUS, CHECKED_PLUS -> "_ + _";
      case MINUS, CHECKED_MINUS -> "_ - _";
      case TIMES, CHECKED_TIMES -> "_ * _";
      case DIVIDE, CHECKED_DIVIDE -> "_ / _";
      case MINUS_PREFIX, CHECKED_MINUS_PREFIX -> "- _";
      case MOD -> "MOD(_, _)";
      case CHAR_LENGTH -> "CHAR_LENGTH(_)";
      case LIKE -> "_ " + name + (count == 2 ? " _" : " _ ESCAPE _");
      case EXTRACT -> "EXTRACT(_ FROM _)";
      case TRIM -> "TRIM(_ _ FROM _)";
      case POSITION -> count == 2 ? "POSITION(_ IN _)" : "POSITION(_ IN _ FROM _)";
      case FLOOR, CEIL -> name + (count == 1 ? "(_)" : "(_ TO _)");
      default -> {
        if (operator.equals(SqlStdOperatorTable.SUBSTRING)) {
          yield count == 2 ? "SUBSTRING(_ FROM _)" : "SUBSTRING(_ FROM _ FOR _)";
        }
        yield operator instanceof SqlBinaryOperator ? "_ " + name + " _" : function(name, count);
      }
    };
  }

  static String function(String name, int operands) {
    return name + "(" + String.join(", ", Collections.nCopies(operands, "_")) + ")";
  }

  /**
   * Whether a call has a syntax in SQL, as those of a host, of Sieve and of Calcite's own have not.
   */
  static boolean isSql(RexCall call) {
    SqlOperator operator = call.getOperator();
    return (operator instanceof SqlFunction
            || operator instanceof SqlBinaryOperator
            || call.isA(
                EnumSet.of(
                    SqlKind.LIKE,
                    SqlKind.SIMILAR,
                    SqlKind.RLIKE,
                    SqlKind.ITEM,
                    SqlKind.MINUS_PREFIX))
            || (call.isA(SqlKind.BINARY_ARITHMETIC) && SqlTypeUtil.isDatetime(call.getType())))
        && !(operator instanceof SqlUserDefinedFunction)
        && !operator.getClass().getName().startsWith("dev.sieve.")
        && !operator.equals(SqlStdOperatorTable.DIVIDE_INTEGER)
        && !operator.getName().startsWith("$")
        && Stream.concat(Stream.of(call), call.operands.stream())
            .noneMatch(node -> node.getType().isStruct() || node.getType().isMeasure());
  }

  /**
   * Whether Calcite has no code for a call or no type for what it is given, or it names the user or
   * the schema.
   */
  static boolean onlyDatabaseRuns(RexCall call) {
    return isSql(call)
        && (call.getOperator() instanceof SqlStringContextVariable
            || call.operands.stream().anyMatch(o -> o.getType().getSqlTypeName() == SqlTypeName.ANY)
            || (call.getOperator() instanceof SqlFunction
                && !(call instanceof RexOver)
                && !call.isA(SqlKind.CAST)
                && RexImpTable.INSTANCE.get(call.getOperator()) == null));
  }
}
