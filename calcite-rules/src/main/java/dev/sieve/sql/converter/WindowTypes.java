package dev.sieve.sql.converter;

import dev.sieve.logical.Windows;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/**
 * Makes a window function nullable wherever it can be NULL.
 *
 * <p>The fault: Calcite takes a frame that holds the current row for never empty, though EXCLUDE
 * may empty it, and for never too short for NTH_VALUE. And it takes LEAD and LAG for NOT NULL if
 * their default is, whatever their value is.
 */
public final class WindowTypes {
  /** These have a value for an empty frame. */
  private static final Set<SqlKind> TOTAL = Set.of(SqlKind.COUNT, SqlKind.REGR_COUNT, SqlKind.SUM0);

  private WindowTypes() {}

  /** Corrects the type that the validator has derived for an OVER. */
  public static RelDataType validated(SqlCall over, RelDataType type, SqlValidatorScope scope) {
    if (type.isNullable() || !mayBeNull(over, scope)) {
      return type;
    }
    SqlValidator validator = scope.getValidator();
    RelDataType nullable = validator.getTypeFactory().createTypeWithNullability(type, true);
    Stream.of(over, over.operand(0), function(over))
        .forEach(node -> validator.setValidatedNodeType(node, nullable));
    return nullable;
  }

  /** Corrects what the converter has made of an OVER, for which it derives the types again. */
  public static RexNode converted(
      SqlCall over, RexNode value, SqlValidatorScope scope, RexBuilder rex) {
    if (!mayBeNull(over, scope)) {
      return value;
    }
    return value.accept(
        new RexShuttle() {
          @Override
          public RexNode visitOver(RexOver call) {
            // A SUM is guarded by a count.
            if (call.type.isNullable() || call.isA(TOTAL) || call.isA(SqlKind.SUM)) {
              return call;
            }
            return Windows.with(
                rex,
                call,
                rex.getTypeFactory().createTypeWithNullability(call.type, true),
                call.getWindow().partitionKeys);
          }
        });
  }

  private static boolean mayBeNull(SqlCall over, SqlValidatorScope scope) {
    SqlValidator validator = scope.getValidator();
    SqlCall function = function(over);
    if (function.isA(Set.of(SqlKind.LEAD, SqlKind.LAG, SqlKind.NTILE))) {
      return function.getOperandList().stream()
          .anyMatch(operand -> validator.deriveType(scope, operand).isNullable());
    }
    if (function.getKind() == SqlKind.NTH_VALUE) {
      return true;
    }
    return function.getOperator().allowsFraming()
        && !function.isA(TOTAL)
        && RexWindowExclusion.create(validator.resolveWindow(over.operand(1), scope).getExclude())
            != RexWindowExclusion.EXCLUDE_NO_OTHER;
  }

  /** The function of an OVER, without what it says of NULLs. */
  static SqlCall function(SqlCall over) {
    SqlCall call = over.operand(0);
    while (call.isA(Set.of(SqlKind.IGNORE_NULLS, SqlKind.RESPECT_NULLS))) {
      call = call.operand(0);
    }
    return call;
  }
}
