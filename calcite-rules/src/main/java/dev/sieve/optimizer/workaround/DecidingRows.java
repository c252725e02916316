package dev.sieve.optimizer.workaround;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Streams;
import dev.sieve.logical.DeepShuttle;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Variables;
import dev.sieve.logical.Windows;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Shrinks the sub-query of {@code (a, b) < SOME (q)} to the two rows that decide it: its greatest
 * if NULL is the least value, which says whether any comparison is TRUE, and its greatest if NULL
 * is the greatest, which says whether any is UNKNOWN.
 *
 * <pre>
 * q      becomes      Filter(ROW_NUMBER() OVER (one order) = 1 OR ROW_NUMBER() OVER (the other) = 1)
 *                       q
 * </pre>
 */
public final class DecidingRows {
  private DecidingRows() {}

  /**
   * Returns the rows as they are if this is no such sub-query, or if it is correlated.
   *
   * @param nanDecides whether a comparison that meets a NaN counts as a match
   */
  public static RelNode of(RexSubQuery some, RelNode rows, boolean nanDecides) {
    if (!(some.op instanceof SqlQuantifyOperator quantifier)
        || !quantifier.comparisonKind.belongsTo(SqlKind.ORDER_COMPARISON)
        || some.operands.size() < 2
        || !Streams.zip(
                some.operands.stream(), Nodes.fields(rows).stream(), DecidingRows::compareAsSorted)
            .allMatch(same -> same)
        || !Variables.freeIn(rows).isEmpty()
        || readsOuterQuery(rows)) {
      return rows;
    }
    RexBuilder rex = Nodes.rex(rows);
    boolean greatest =
        quantifier.comparisonKind == SqlKind.LESS_THAN
            || quantifier.comparisonKind == SqlKind.LESS_THAN_OR_EQUAL;
    RelNode numbered =
        Nodes.append(
            rows,
            List.of(
                place(rows, greatest, true, nanDecides), place(rows, greatest, false, nanDecides)));
    List<RexNode> isFirst =
        Nodes.lastFields(numbered, 2).stream()
            .map(
                place ->
                    rex.makeCall(
                        SqlStdOperatorTable.EQUALS, place, rex.makeBigintLiteral(BigDecimal.ONE)))
            .toList();
    return Nodes.project(
        Nodes.filter(numbered, List.of(RexUtil.composeDisjunction(rex, isFirst))),
        Nodes.fields(rows));
  }

  /** Whether a tree that the converter has not finished uses a column of an enclosing query. */
  private static boolean readsOuterQuery(RelNode tree) {
    boolean[] found = {false};
    new DeepShuttle() {
      @Override
      public RexNode visitDynamicParam(RexDynamicParam parameter) {
        found[0] |= parameter.getIndex() < 0;
        return parameter;
      }
    }.applyToTree(tree);
    return found[0];
  }

  /** A cast that rounds could make values tie that the sort tells apart. */
  private static boolean compareAsSorted(RexNode operand, RexNode field) {
    RelDataType a = operand.getType();
    RelDataType b = field.getType();
    return SqlTypeUtil.isAtomic(b)
        && (a.getSqlTypeName() == b.getSqlTypeName()
            || (SqlTypeUtil.isExactNumeric(a) && SqlTypeUtil.isExactNumeric(b)));
  }

  private static RexNode place(
      RelNode rows, boolean greatest, boolean nullsFirst, boolean nanFirst) {
    RexBuilder rex = Nodes.rex(rows);
    SqlKind nulls = nullsFirst ? SqlKind.NULLS_FIRST : SqlKind.NULLS_LAST;
    ImmutableList.Builder<RexFieldCollation> order = ImmutableList.builder();
    for (RexNode field : Nodes.fields(rows)) {
      if (FloatOrder.mayBeNan(field)) {
        RexNode isNumber =
            FloatOrder.hide(rex, rex.makeCall(SqlStdOperatorTable.EQUALS, field, field));
        order.add(
            new RexFieldCollation(
                isNumber, nanFirst ? Set.of(nulls) : Set.of(nulls, SqlKind.DESCENDING)));
      }
      order.add(
          new RexFieldCollation(
              field, greatest ? Set.of(nulls, SqlKind.DESCENDING) : Set.of(nulls)));
    }
    return Windows.rowNumber(rex, List.of(), order.build());
  }
}
