package dev.sieve.remote.sql;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Range;
import dev.sieve.remote.text.ItemSource;
import dev.sieve.remote.text.ListPlaceholder;
import dev.sieve.remote.text.SqlTemplate;
import dev.sieve.remote.text.ValueRow;
import dev.sieve.scalar.Volatility;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Sarg;
import org.jspecify.annotations.Nullable;

/** Writes the lists in the expressions over one row, as placeholders. */
final class ListWriter {
  private final StatementScope scope;
  private final ExpressionWriter expressions;

  ListWriter(StatementScope scope, ExpressionWriter expressions) {
    this.scope = scope;
    this.expressions = expressions;
  }

  SqlNode search(RexCall call, RexBuilder rex) {
    RexNode key = call.operands.get(0);
    Sarg<?> sarg = requireNonNull(((RexLiteral) call.operands.get(1)).getValueAs(Sarg.class));
    boolean listed = sarg.pointCount > 1 && (sarg.isPoints() || sarg.isComplementedPoints());
    if (!listed || !ConstantRows.isWritable(key.getType())) {
      return expressions.write(RexUtil.expandSearch(rex, null, call));
    }
    List<ValueRow> points = new ArrayList<>();
    for (Range<?> point :
        (sarg.isPoints() ? sarg.rangeSet : sarg.rangeSet.complement()).asRanges()) {
      points.add(
          ValueRow.of(ConstantRows.value(point.lowerEndpoint(), call.operands.get(1).getType())));
    }
    SqlNode in = in(List.of(key), new ItemSource.Fixed(points));
    SqlNode test = sarg.isPoints() ? in : Syntax.not(in);
    return switch (sarg.nullAs) {
      case UNKNOWN -> test;
      case TRUE ->
          Syntax.format("(%s OR %s IS NULL)", test, Syntax.operand(expressions.compared(key)));
      case FALSE ->
          Syntax.format("(%s AND %s IS NOT NULL)", test, Syntax.operand(expressions.compared(key)));
    };
  }

  /** A short list has become an OR of equalities by now. Returns null for any other OR. */
  @Nullable SqlNode equalities(RexCall or) {
    Set<RexNode> keys = new HashSet<>();
    List<ValueRow> items = new ArrayList<>();
    for (RexNode term : RelOptUtil.disjunctions(or)) {
      if (!(term instanceof RexCall equality
          && equality.isA(SqlKind.EQUALS)
          && Casts.withoutIdle(equality.operands.get(1)) instanceof RexLiteral item
          && ConstantRows.isWritable(item.getType()))) {
        return null;
      }
      keys.add(equality.operands.get(0));
      items.add(ValueRow.of(ConstantRows.value(item.getValueAs(Comparable.class), item.getType())));
    }
    return keys.size() == 1 && keys.stream().allMatch(Volatility::isDeterministic)
        ? in(List.copyOf(keys), new ItemSource.Fixed(items))
        : null;
  }

  SqlNode in(List<RexNode> key, ItemSource items) {
    return in(key, RexUtil.types(key), items);
  }

  SqlNode in(List<RexNode> key, List<RelDataType> types, ItemSource items) {
    List<RelDataType> written = new ArrayList<>(types);
    for (int i = 0; i < key.size(); i++) {
      if (expressions.times().of(key.get(i)) != null && !SqlTypeUtil.isDate(types.get(i))) {
        written.set(i, expressions.times().typeBeside(key.get(i)));
      }
    }
    return scope.place(new ListPlaceholder(key.stream().map(this::key).toList(), written, items));
  }

  /** A CHAR keeps its cast, since the items are padded to that length. */
  SqlTemplate key(RexNode field) {
    boolean padded = field.getType().getSqlTypeName() == SqlTypeName.CHAR;
    return scope.template(
        Syntax.operand(padded ? expressions.write(field) : expressions.compared(field)));
  }
}
