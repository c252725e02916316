package dev.sieve.remote.sql;

import dev.sieve.remote.catalog.RemoteColumn;
import dev.sieve.remote.operator.ExactTime;
import dev.sieve.remote.product.Entry;
import dev.sieve.scalar.TimeFunction;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Writes the times over one row that have more digits than Calcite's, or that are instants. A plan
 * carries the first as decimals of milliseconds, which the database must get as times again.
 */
final class TimeWriter {
  private static final int MICROS = 6;

  private final StatementScope scope;
  private final ExpressionWriter expressions;

  TimeWriter(StatementScope scope, ExpressionWriter expressions) {
    this.scope = scope;
    this.expressions = expressions;
  }

  /** The {@link SqlColumn#time} of an expression. */
  @Nullable SqlTypeName of(RexNode expression) {
    RexNode node = Casts.withoutWidening(expression);
    SqlColumn column = expressions.columnOf(node);
    if (column != null || !(node instanceof RexCall call) || call.operands.isEmpty()) {
      return column == null ? null : column.time();
    }
    RexNode first = call.operands.get(0);
    if (call instanceof RexOver over) {
      return over.getAggOperator().kind == SqlKind.COUNT ? null : of(first);
    } else if (SqlTypeUtil.isDecimal(call.getType())
        && (call.isA(SqlKind.CASE) || call.isA(SqlKind.COALESCE))) {
      return call.operands.stream().map(this::of).filter(Objects::nonNull).findAny().orElse(null);
    } else if (isShift(call)) {
      return of(first);
    } else if (call.getOperator() instanceof ExactTime || TimeFunction.OF_MILLIS.isCalledBy(call)) {
      return SqlTypeUtil.isInterval(first.getType())
          ? null
          : Objects.requireNonNullElse(of(first), first.getType().getSqlTypeName());
    }
    return TimeFunction.TO_TIMESTAMP.isCalledBy(call) && of(first) == SqlTypeName.TIMESTAMP_TZ
        ? SqlTypeName.TIMESTAMP_TZ
        : null;
  }

  /** Whether a call may move an exact time by whole milliseconds. */
  private static boolean isShift(RexCall call) {
    return (call.isA(SqlKind.PLUS) || call.isA(SqlKind.MINUS))
        && SqlTypeUtil.isDecimal(call.operands.get(0).getType())
        && call.operands.get(1) instanceof RexLiteral amount
        && amount.getValue() instanceof BigDecimal millis
        && millis.stripTrailingZeros().scale() <= 0;
  }

  /** Whether the plan has a decimal where the database has a time. */
  boolean isExact(RexNode expression) {
    return SqlTypeUtil.isDecimal(expression.getType()) && of(expression) != null;
  }

  /** The operands of a comparison. A constant beside a time is written as such a time. */
  List<SqlNode> compared(List<RexNode> operands) {
    SqlTypeName time =
        operands.stream().map(this::of).filter(Objects::nonNull).findAny().orElse(null);
    return operands.stream().map(operand -> Syntax.operand(beside(operand, time))).toList();
  }

  /**
   * An expression that is compared with, or stored in, a column that has this {@link
   * SqlColumn#time}.
   */
  SqlNode beside(RexNode operand, @Nullable SqlTypeName time) {
    RexNode bare = Casts.withoutWidening(operand);
    boolean exact = SqlTypeUtil.isDecimal(bare.getType());
    if (time == null || of(bare) != null) {
      return expressions.compared(operand);
    } else if (ExpressionWriter.isConstant(bare)
        && (exact || SqlTypeUtil.isTimestamp(bare.getType()))) {
      return expressions.constant(bare, type(time), false);
    } else if (exact) {
      throw new Unwritable("a time that is computed with all its digits");
    }
    return expressions.compared(operand);
  }

  /** The type in which values are written beside an expression. */
  RelDataType typeBeside(RexNode key) {
    SqlTypeName time = of(key);
    return time == null ? key.getType() : type(time);
  }

  /** An operand whose digits beyond milliseconds change nothing, so that they need not be cut. */
  SqlNode withAnyDigits(RexNode operand) {
    boolean rounds =
        TimeFunction.TO_TIMESTAMP.isCalledBy(operand) || TimeFunction.TO_TIME.isCalledBy(operand);
    RexNode time = rounds ? ((RexCall) operand).operands.get(0) : operand;
    return Syntax.operand(expressions.write(isExact(time) ? time : operand));
  }

  /** Returns null if the call is none of those that convert times. */
  @Nullable SqlNode write(RexCall call) {
    RexNode first = call.operands.isEmpty() ? call : call.operands.get(0);
    if (call.getOperator() instanceof ExactTime
        || (TimeFunction.OF_MILLIS.isCalledBy(call) && !SqlTypeUtil.isInterval(first.getType()))) {
      return expressions.write(first);
    } else if (isShift(call) && of(first) == SqlTypeName.TIMESTAMP) {
      Entry entry = scope.find("_ + _", List.of(Set.of("timestamp"), Set.of("span")));
      long millis = RexLiteral.longValue(call.operands.get(1));
      return entry == null
          ? null
          : Syntax.spell(
              entry.spelling(),
              List.of(
                  () -> Syntax.operand(expressions.write(first)),
                  () -> Syntax.format("(" + (call.isA(SqlKind.MINUS) ? -millis : millis) + ")")),
              null);
    } else if (TimeFunction.LITERAL.isCalledBy(call) && !SqlTypeUtil.isInterval(call.getType())) {
      return expressions.constant(call, call.getType(), false);
    } else if (TimeFunction.EXPLICIT_CAST.isCalledBy(call)) {
      int digits = RexLiteral.intValue(call.operands.get(1));
      return digits == RemoteColumn.MILLIS
          ? toMillis(first, call.getType())
          : digits < RemoteColumn.MILLIS || digits >= MICROS ? expressions.write(first) : null;
    }
    return TimeFunction.TO_TIMESTAMP.isCalledBy(call) && isExact(first)
        ? toMillis(first, call.getType())
        : null;
  }

  private @Nullable SqlNode toMillis(RexNode time, RelDataType type) {
    return new CallWriter(scope, expressions)
        .cast(
            () -> Syntax.operand(expressions.write(time)),
            OperandKinds.of(type.getSqlTypeName()),
            type,
            Set.of("millis"));
  }

  private RelDataType type(SqlTypeName time) {
    return expressions.rex().getTypeFactory().createSqlType(time);
  }
}
