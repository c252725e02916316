package dev.sieve.logical.list;

import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.expr.list.FineTimeDomain;
import dev.sieve.runtime.expr.list.Items;
import dev.sieve.runtime.expr.list.NoMatch;
import dev.sieve.runtime.expr.list.Parameter;
import dev.sieve.runtime.expr.list.membership.InList;
import dev.sieve.runtime.set.Strategy;
import dev.sieve.scalar.Volatility;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.jspecify.annotations.Nullable;

/**
 * A key and the items of one set, which can become either a {@link ListOperator} or comparisons.
 *
 * @param nullable whether an item may be NULL
 * @param hasArray whether an item is a parameter that was written as an array
 */
public record KeyedItems(List<RexNode> key, Items items, boolean nullable, boolean hasArray) {
  /** Calcite writes a list with fewer items than this as comparisons. */
  public static final int SHORT = SqlToRelConverter.DEFAULT_IN_SUB_QUERY_THRESHOLD;

  /** A literal spells out all its digits, which text such as '1e999999999' does not. */
  private static final int MAX_EXPONENT = 100;

  /** {@code key [NOT] IN (items)}, on a set. */
  public RexNode toCall(RexBuilder rex, boolean negated, @Nullable Strategy forced) {
    InList list = new InList(items, negated, forced);
    return rex.makeCall(new ListOperator(list, nullable, hasArray), key);
  }

  /** Whether the comparisons, each of which evaluates the key, give the same answer as the set. */
  public boolean canBeComparisons() {
    return !hasArray
        && items.domains().stream().noneMatch(FineTimeDomain.class::isInstance)
        && key.stream().allMatch(Volatility::isDeterministic)
        && items.values().stream()
            .noneMatch(
                value -> value instanceof BigDecimal d && Math.abs(d.scale()) > MAX_EXPONENT);
  }

  /** {@code key [NOT] IN (items)}, as Calcite's own operators. */
  public RexNode toComparisons(RexBuilder rex, boolean negated) {
    if (hasArray) {
      throw new SieveException(
          SieveException.Reason.BAD_INPUT,
          "An array parameter cannot be the list of an IN in this position, which Calcite runs");
    }
    RexNode any = RexUtil.composeDisjunction(rex, key.size() == 1 ? values(rex) : rows(rex));
    return negated ? rex.makeCall(SqlStdOperatorTable.NOT, any) : any;
  }

  /** Many literals become one search argument at once, as merging their comparisons is slow. */
  private List<RexNode> values(RexBuilder rex) {
    RexNode field = key.get(0);
    Map<RelDataType, List<RexNode>> literals = new LinkedHashMap<>();
    List<RexNode> terms = new ArrayList<>();
    for (Object value : items.values()) {
      RexNode item =
          value == null || value == NoMatch.INSTANCE ? null : item(rex, value, field.getType());
      if (item instanceof RexLiteral && items.size() >= SHORT) {
        literals.computeIfAbsent(item.getType(), type -> new ArrayList<>()).add(item);
      } else if (value != NoMatch.INSTANCE) {
        terms.add(equality(rex, field, value));
      }
    }
    literals.values().forEach(points -> terms.add(0, rex.makeIn(field, points)));
    // What cannot match is only UNKNOWN for a NULL key, as any other comparison is.
    return terms.isEmpty() ? List.of(equality(rex, field, NoMatch.INSTANCE)) : terms;
  }

  private List<RexNode> rows(RexBuilder rex) {
    List<RexNode> terms = new ArrayList<>();
    for (int item = 0; item < items.size(); item++) {
      List<RexNode> fields = new ArrayList<>();
      for (int field = 0; field < key.size(); field++) {
        fields.add(equality(rex, key.get(field), items.get(item, field)));
      }
      terms.add(RexUtil.composeConjunction(rex, fields));
    }
    return terms;
  }

  private static RexNode equality(RexBuilder rex, RexNode field, @Nullable Object value) {
    RexNode unknown = rex.makeNullLiteral(rex.getTypeFactory().createSqlType(SqlTypeName.BOOLEAN));
    if (value == null) {
      return unknown;
    } else if (value == NoMatch.INSTANCE) {
      return field.getType().isNullable()
          ? rex.makeCall(
              SqlStdOperatorTable.AND, unknown, rex.makeCall(SqlStdOperatorTable.IS_NULL, field))
          : rex.makeLiteral(false);
    }
    return rex.makeCall(SqlStdOperatorTable.EQUALS, field, item(rex, value, field.getType()));
  }

  private static RexNode item(RexBuilder rex, Object value, RelDataType keyType) {
    if (value instanceof Parameter parameter) {
      return new ListParameter(
          rex.getTypeFactory().createTypeWithNullability(keyType, true), parameter.index());
    }
    return value instanceof ComputedItem computed
        ? computed.expression()
        : Literals.of(rex, value, keyType);
  }
}
