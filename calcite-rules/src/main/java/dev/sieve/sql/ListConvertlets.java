package dev.sieve.sql;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveConfig;
import dev.sieve.logical.list.KeyedItems;
import dev.sieve.logical.list.ListBuilder;
import dev.sieve.logical.list.ListOperator;
import dev.sieve.optimizer.workaround.CaseBranches;
import dev.sieve.runtime.expr.list.Items;
import dev.sieve.runtime.expr.list.NoMatch;
import dev.sieve.runtime.expr.list.Parameter;
import dev.sieve.scalar.KeyTypes;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.apache.calcite.sql2rel.SqlRexConvertlet;
import org.apache.calcite.sql2rel.SqlRexConvertletTable;
import org.apache.calcite.util.TimeString;
import org.apache.calcite.util.TimestampString;
import org.jspecify.annotations.Nullable;

/**
 * Converts IN lists to row expressions. The constant items go into a set, and those that depend on
 * the row follow it as comparisons. A short list becomes comparisons too, for the planner and the
 * adapters to work with; the rules put it on a set afterwards.
 */
public final class ListConvertlets implements SqlRexConvertletTable {
  private static final int MILLIS_PRECISION = 3;

  private final SqlRexConvertletTable stock;
  private final SieveConfig sieve;

  private ListConvertlets(SqlRexConvertletTable stock, SieveConfig sieve) {
    this.stock = stock;
    this.sieve = sieve;
  }

  /** The convertlets for statements that a {@link SieveValidator} has validated. */
  public static SqlRexConvertletTable wrap(SqlRexConvertletTable stock, SieveConfig sieve) {
    return new ListConvertlets(stock, sieve);
  }

  @Override
  public @Nullable SqlRexConvertlet get(SqlCall call) {
    if (isList(call)) {
      return this::convertList;
    }
    // The planner moves a NOT behind the other conjuncts, where it would guard none of them.
    return call.getKind() == SqlKind.NOT && isList(call.operand(0))
        ? (cx, not) -> ListOperator.not(cx.getRexBuilder(), cx.convertExpression(not.operand(0)))
        : stock.get(call);
  }

  private static boolean isList(SqlNode node) {
    return node instanceof SqlCall call && call.getOperator() instanceof SqlListOperator;
  }

  private RexNode convertList(SqlRexContext cx, SqlCall call) {
    SqlListOperator operator = (SqlListOperator) call.getOperator();
    RexBuilder rex = cx.getRexBuilder();
    List<RexNode> key =
        SqlListOperator.fields(call.operand(0)).stream().map(cx::convertExpression).toList();
    ListBuilder constants = new ListBuilder(rex, key, cx.getValidator().config().conformance());
    List<RexNode> others = new ArrayList<>();
    for (SqlNode node : call.<SqlNodeList>operand(1)) {
      if (operator.hasArray()) {
        int index = requireNonNull(ListSyntax.arrayParameter(node)).getIndex();
        constants.addArray(
            new Parameter(index, operator.form() == SqlListOperator.Form.UNNEST),
            ListTyping.elementType(cx.convertExpression(node).getType()));
        continue;
      }
      List<RexNode> item = convertItem(cx, node, key);
      if (!constants.add(item)) {
        RexNode equal = equal(cx, key, item);
        others.add(operator.negated() ? rex.makeCall(SqlStdOperatorTable.NOT, equal) : equal);
      }
    }
    List<RexNode> terms = new ArrayList<>();
    for (KeyedItems list : constants.build()) {
      terms.add(
          suitsPlanner(rex, list)
              ? list.toComparisons(rex, operator.negated())
              : list.toCall(rex, operator.negated(), sieve.strategy()));
    }
    terms.addAll(others);
    RexNode test =
        operator.negated()
            ? RexUtil.composeConjunction(rex, terms)
            : RexUtil.composeDisjunction(rex, terms);
    RelDataType type = cx.getValidator().getValidatedNodeTypeIfKnown(call);
    return type == null ? test : rex.ensureType(type, test, false);
  }

  /** Whether the list is short, and Calcite can reason about its comparisons without a mistake. */
  private static boolean suitsPlanner(RexBuilder rex, KeyedItems list) {
    Items items = list.items();
    return items.size() < KeyedItems.SHORT
        && items.isConstant()
        && list.canBeComparisons()
        && list.key().stream().allMatch(field -> suitsPlanner(rex, field))
        && !items.values().contains(NoMatch.INSTANCE)
        && (items.width() == 1 || !items.hasNull());
  }

  /**
   * The planner orders strings without their collation, has no literals for unsigned numbers, and
   * may take UNKNOWN for FALSE inside a boolean key or a COALESCE. Its REAL and UUID literals reach
   * a remote database changed.
   */
  private static boolean suitsPlanner(RexBuilder rex, RexNode field) {
    RelDataType type = field.getType();
    return KeyTypes.collator(type) == null
        && !CaseBranches.needsMending(rex, field)
        && type.getSqlTypeName() != SqlTypeName.REAL
        && type.getSqlTypeName() != SqlTypeName.UUID
        && !SqlTypeName.UNSIGNED_TYPES.contains(type.getSqlTypeName())
        && !(SqlTypeUtil.isBoolean(type) && field instanceof RexCall);
  }

  private static List<RexNode> convertItem(SqlRexContext cx, SqlNode item, List<RexNode> key) {
    List<RexNode> fields = new ArrayList<>(key.size());
    for (SqlNode field : SqlListOperator.fields(item)) {
      fields.add(
          field instanceof SqlLiteral literal
              ? convertLiteral(cx, literal, key.get(fields.size()).getType())
              : cx.convertExpression(field));
    }
    return fields;
  }

  /** A time that is finer than a millisecond goes on as text, since Calcite would cut it. */
  private static RexNode convertLiteral(SqlRexContext cx, SqlLiteral literal, RelDataType keyType) {
    SqlLiteral resolved = cx.getValidator().resolveLiteral(literal);
    Object value = resolved.getValue();
    boolean finer =
        (value instanceof TimestampString t && !t.equals(t.round(MILLIS_PRECISION)))
            || (value instanceof TimeString time && !time.equals(time.round(MILLIS_PRECISION)));
    if (finer && !SqlTypeName.TZ_TYPES.contains(keyType.getSqlTypeName())) {
      return cx.getRexBuilder().makeLiteral(String.valueOf(value));
    }
    return finer || literal instanceof SqlIntervalLiteral
        ? cx.convertExpression(literal)
        : cx.convertLiteral(resolved);
  }

  /** {@code key = item}, with the casts that the validator would have added. */
  private static RexNode equal(SqlRexContext cx, List<RexNode> key, List<RexNode> item) {
    RexBuilder rex = cx.getRexBuilder();
    List<RexNode> fields = new ArrayList<>();
    for (int i = 0; i < key.size(); i++) {
      RelDataType type = commonType(cx, key.get(i).getType(), item.get(i).getType());
      fields.add(
          rex.makeCall(
              SqlStdOperatorTable.EQUALS,
              rex.ensureType(type, key.get(i), true),
              rex.ensureType(type, item.get(i), true)));
    }
    return RexUtil.composeConjunction(rex, fields);
  }

  private static RelDataType commonType(SqlRexContext cx, RelDataType key, RelDataType item) {
    RelDataTypeFactory types = cx.getTypeFactory();
    RelDataType type = ExactCoercion.wideType(types, key, item);
    if (type == null) {
      type = cx.getValidator().getTypeCoercion().commonTypeForBinaryComparison(key, item);
    }
    if (type == null) {
      type = types.leastRestrictive(List.of(key, item));
    }
    return type == null ? key : type;
  }
}
