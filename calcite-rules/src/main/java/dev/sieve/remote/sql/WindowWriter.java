package dev.sieve.remote.sql;

import com.google.common.base.Joiner;
import dev.sieve.remote.product.Capability;
import dev.sieve.remote.product.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Writes the aggregate and window functions over one row as the product's list spells them. */
final class WindowWriter {
  private final StatementScope scope;
  private final ExpressionWriter expressions;

  WindowWriter(StatementScope scope, ExpressionWriter expressions) {
    this.scope = scope;
    this.expressions = expressions;
  }

  /** Many databases with windows lack DISTINCT and IGNORE NULLS, and no dialect says which. */
  SqlNode write(RexOver over) {
    if (!scope.syntax().supportsWindowFunctions() || over.isDistinct() || over.ignoreNulls()) {
      throw new Unwritable("this window");
    }
    return aggregate(over.getAggOperator(), over.operands, UnaryOperator.identity(), window(over));
  }

  /**
   * An aggregate function, in a grouping or over a window.
   *
   * @param qualify adds to an operand what DISTINCT or FILTER needs
   */
  SqlNode aggregate(
      SqlAggFunction function,
      List<RexNode> operands,
      UnaryOperator<SqlNode> qualify,
      @Nullable SqlNode over) {
    SqlKind kind = function.kind == SqlKind.SUM0 ? SqlKind.SUM : function.kind;
    String shape = CallShapes.function(kind.name(), operands.size());
    List<Set<String>> kinds = new ArrayList<>();
    List<Supplier<SqlNode>> written = new ArrayList<>();
    for (RexNode operand : operands) {
      boolean exact = expressions.times().isExact(operand);
      if (kinds.size() == 2 && (exact || expressions.times().isExact(operands.get(0)))) {
        throw new Unwritable("a default for a time with all its digits");
      }
      kinds.add(exact ? Set.of("timestamp") : OperandKinds.of(operand));
      boolean count = !written.isEmpty() && OperandKinds.of(operand).contains("natural");
      written.add(
          () ->
              qualify.apply(
                  Syntax.operand(
                      count ? expressions.compared(operand) : expressions.write(operand))));
    }
    Entry entry = scope.find(shape, kinds);
    boolean untyped =
        operands.size() == 1
            && (kind == SqlKind.COUNT
                ? !operands.get(0).getType().isStruct()
                : operands.get(0).getType().getSqlTypeName() == SqlTypeName.ANY
                    && scope.dialect().product().lists(shape));
    if (entry == null && !untyped) {
      throw new Unwritable(
          function.getName() + " of " + Joiner.on(", ").join(RexUtil.types(operands)));
    }
    SqlNode sql = Syntax.spell(entry != null ? entry.spelling() : kind + "($1)$w", written, over);
    return function.kind == SqlKind.SUM0 ? Syntax.format("COALESCE(%s, 0)", sql) : sql;
  }

  private SqlNode window(RexOver over) {
    RexWindow window = over.getWindow();
    List<SqlNode> order = new ArrayList<>();
    for (RexFieldCollation key : window.orderKeys) {
      RelFieldCollation direction =
          new RelFieldCollation(0, key.getDirection(), key.getNullDirection());
      order.addAll(
          Syntax.sortKeys(
              key(key.left), direction, key.left.getType().isNullable(), scope.dialect()));
    }
    List<String> clauses = new ArrayList<>();
    List<SqlNode> parts = new ArrayList<>();
    if (!window.partitionKeys.isEmpty()) {
      clauses.add("PARTITION BY " + Syntax.places(window.partitionKeys.size()));
      window.partitionKeys.forEach(key -> parts.add(key(key)));
    }
    if (!order.isEmpty()) {
      clauses.add("ORDER BY " + Syntax.places(order.size()));
      parts.addAll(order);
    }
    RexWindowBound lower = window.getLowerBound();
    RexWindowBound upper = window.getUpperBound();
    boolean excludes = window.getExclude() != RexWindowExclusion.EXCLUDE_NO_OTHER;
    boolean isDefault =
        lower.isUnboundedPreceding()
            && (upper.isCurrentRow()
                ? !window.isRows()
                : upper.isUnboundedFollowing() && order.isEmpty());
    if (over.getAggOperator().allowsFraming() && (excludes || !isDefault)) {
      boolean measures =
          !window.isRows() && (lower.getOffset() != null || upper.getOffset() != null);
      if (measures
          && (order.size() != 1 || expressions.times().of(window.orderKeys.get(0).left) != null)) {
        throw new Unwritable("this RANGE frame");
      }
      clauses.add(
          (window.isRows() ? "ROWS" : "RANGE")
              + " BETWEEN "
              + bound(lower)
              + " AND "
              + bound(upper));
      if (excludes) {
        scope.require(Capability.FRAME_EXCLUSION);
        clauses.add(window.getExclude().toString());
      }
    }
    return Syntax.format(
        " OVER (" + String.join(" ", clauses) + ")", parts.toArray(SqlNode[]::new));
  }

  /** Some databases take a number there for the place of a column, and others refuse it. */
  private SqlNode key(RexNode key) {
    if (ExpressionWriter.isConstant(key)) {
      throw new Unwritable("a constant key of a window");
    }
    return Syntax.operand(expressions.write(key));
  }

  private static String bound(RexWindowBound bound) {
    RexNode offset = bound.getOffset();
    String side = bound.isPreceding() ? " PRECEDING" : " FOLLOWING";
    if (offset == null) {
      return bound.isCurrentRow() ? "CURRENT ROW" : "UNBOUNDED" + side;
    } else if (!OperandKinds.of(offset).contains("natural")) {
      throw new Unwritable("this offset of a frame");
    }
    return RexLiteral.longValue(offset) + side;
  }
}
