package dev.sieve.logical;

import com.google.common.collect.Sets;
import dev.sieve.scalar.FunctionTable;
import dev.sieve.scalar.NullQuotients;
import dev.sieve.scalar.Retyping;
import dev.sieve.scalar.Volatility;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLambda;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexVisitorImpl;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** Makes and inspects scalar expressions, without simplifying them. */
public final class Scalars {
  /** The Boolean operators that are UNKNOWN exactly when an operand is NULL. */
  public static final Set<SqlKind> NULL_ON_NULL =
      Sets.union(SqlKind.ORDER_COMPARISON, Set.of(SqlKind.EQUALS, SqlKind.NOT_EQUALS, SqlKind.NOT));

  /**
   * The most that moving an expression may grow it to. Nested projections can double it at each
   * step.
   */
  public static final int MAX_NODES = 1000;

  private Scalars() {}

  public static List<RexNode> concat(List<RexNode> first, List<RexNode> second) {
    List<RexNode> all = new ArrayList<>(first);
    all.addAll(second);
    return all;
  }

  /** Gives a value a type that differs from its own in nullability at most. */
  public static RexNode fit(RexBuilder rex, RexNode value, RelDataType type) {
    if (value.getType().equals(type)) {
      return value;
    }
    RexNode bare = RexUtil.removeNullabilityCast(rex.getTypeFactory(), value);
    if (bare.getType().equals(type)) {
      return bare;
    }
    return SqlTypeUtil.isDecimal(type)
            && SqlTypeUtil.isDecimal(bare.getType())
            && !(bare instanceof RexLiteral)
        ? rex.makeCall(type, Retyping.INSTANCE, List.of(bare))
        : rex.makeAbstractCast(type, bare, false);
  }

  public static List<RexNode> fit(RexBuilder rex, List<RexNode> values, List<RelDataType> types) {
    List<RexNode> fitted = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      fitted.add(fit(rex, values.get(i), types.get(i)));
    }
    return fitted;
  }

  /** Replaces each input reference by the column at its index. */
  public static RexNode substitute(RexBuilder rex, RexNode expression, List<RexNode> columns) {
    return expression.accept(
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef ref) {
            return fit(rex, columns.get(ref.getIndex()), ref.getType());
          }

          @Override
          public RexNode visitCall(RexCall call) {
            return NullQuotients.fold(rex, super.visitCall(call));
          }
        });
  }

  public static List<RexNode> substitute(
      RexBuilder rex, List<RexNode> expressions, List<RexNode> columns) {
    return expressions.stream().map(e -> substitute(rex, e, columns)).toList();
  }

  /** Compares as Calcite does: values of one family as they are, others in a common type. */
  public static RexNode compare(
      RexBuilder rex, SqlOperator operator, RexNode first, RexNode second) {
    List<RelDataType> types = List.of(first.getType(), second.getType());
    RelDataType common =
        SqlTypeUtil.areSameFamily(types) ? null : rex.getTypeFactory().leastRestrictive(types);
    return common == null
        ? rex.makeCall(operator, first, second)
        : rex.makeCall(
            operator, rex.ensureType(common, first, true), rex.ensureType(common, second, true));
  }

  /**
   * Returns the conjunction as Calcite requires it: flat, and with no comparison to a NULL literal.
   */
  public static RexNode and(RexBuilder rex, List<RexNode> conditions) {
    return RexUtil.composeConjunction(rex, conditions)
        .accept(
            new RexShuttle() {
              @Override
              public RexNode visitCall(RexCall call) {
                return call.isA(NULL_ON_NULL)
                        && call.operands.stream().anyMatch(RexLiteral::isNullLiteral)
                    ? rex.makeNullLiteral(call.getType())
                    : RexUtil.flatten(rex, super.visitCall(call));
              }
            });
  }

  public static RexNode isTrue(RexBuilder rex, RexNode condition) {
    return condition.getType().isNullable()
        ? rex.makeCall(SqlStdOperatorTable.IS_TRUE, condition)
        : condition;
  }

  public static RexNode isNotFalse(RexBuilder rex, RexNode condition) {
    return condition.getType().isNullable()
        ? rex.makeCall(SqlStdOperatorTable.IS_NOT_FALSE, condition)
        : condition;
  }

  /** Undoes {@link #isTrue} and {@link #isNotFalse}. */
  public static RexNode withoutTruthTest(RexNode condition) {
    return condition.isA(SqlKind.IS_TRUE) || condition.isA(SqlKind.IS_NOT_FALSE)
        ? ((RexCall) condition).operands.get(0)
        : condition;
  }

  /** Returns {@code CASE WHEN condition THEN value ELSE otherwise END}. */
  public static RexNode choose(
      RexBuilder rex, RexNode condition, RexNode value, RexNode otherwise) {
    if (condition.isAlwaysTrue()) {
      return value;
    }
    boolean nullable = value.getType().isNullable() || otherwise.getType().isNullable();
    return rex.makeCall(
        rex.getTypeFactory().createTypeWithNullability(value.getType(), nullable),
        SqlStdOperatorTable.CASE,
        List.of(condition, value, otherwise));
  }

  /** Returns {@code CASE WHEN condition THEN value END}. */
  public static RexNode onlyIf(RexBuilder rex, RexNode condition, RexNode value) {
    return choose(rex, condition, value, rex.makeNullLiteral(value.getType()));
  }

  public static RexNode integer(RexBuilder rex, long value) {
    return rex.makeExactLiteral(BigDecimal.valueOf(value));
  }

  public static ImmutableBitSet inputs(RexNode expression) {
    return RelOptUtil.InputFinder.bits(expression);
  }

  /** Whether the value depends on its row alone, so that it may be moved and copied. */
  public static boolean isDeterministic(RexNode expression) {
    return Volatility.isDeterministic(expression)
        && !RexOver.containsOver(expression)
        && !SqlTypeUtil.isMeasure(expression.getType());
  }

  /** Returns the sub-queries in the expressions, but not those in the sub-queries' own trees. */
  public static List<RexSubQuery> subQueries(List<RexNode> expressions) {
    List<RexSubQuery> found = new ArrayList<>();
    new RexVisitorImpl<Boolean>(true) {
      @Override
      public Boolean visitSubQuery(RexSubQuery subQuery) {
        found.add(subQuery);
        visitEach(subQuery.operands);
        return true;
      }
    }.visitEach(expressions);
    return found;
  }

  public static boolean hasSubQuery(RexNode expression) {
    return !subQueries(List.of(expression)).isEmpty();
  }

  /**
   * Whether it is deterministic, and has no window, measure, sub-query, correlation variable or
   * lambda that ties it to its node.
   */
  public static boolean isMovable(RexNode expression) {
    if (expression instanceof RexCall call) {
      return !(call instanceof RexOver
              || call instanceof RexSubQuery
              || SqlTypeUtil.isMeasure(call.getType()))
          && FunctionTable.volatility(call) != Volatility.VOLATILE
          && call.operands.stream().allMatch(Scalars::isMovable);
    }
    return expression instanceof RexFieldAccess access
        ? isMovable(access.getReferenceExpr())
        : !(expression instanceof RexCorrelVariable || expression instanceof RexLambda);
  }
}
