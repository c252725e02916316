package dev.sieve.list;

import dev.sieve.runtime.expr.list.Parameter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.function.Function1;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexExecutorImpl;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Pair;
import org.jspecify.annotations.Nullable;

/**
 * Works out the items that are the same for every row.
 *
 * <p>Expressions are compiled once per shape, with their numbers, strings and dates as arguments,
 * so that a list of ten thousand casts costs one small class.
 */
public final class ConstantItems {
  /** Deeper expressions are not worth a set, and keep the search for one linear. */
  private static final int MAX_DEPTH = 32;

  private final RexBuilder rex;
  private final Map<Pair<RexNode, String>, Function1<DataContext, @Nullable Object @Nullable []>>
      shapes = new HashMap<>();

  ConstantItems(RexBuilder rex) {
    this.rex = rex;
  }

  /** Whether the expression has one value for a whole execution. */
  public static boolean isConstant(RexNode node) {
    return isConstant(node, MAX_DEPTH);
  }

  private static boolean isConstant(RexNode node, int depth) {
    if (node.getClass() != RexCall.class) {
      // While a sub-query is converted, a negative parameter stands for a column of the outer row.
      return node instanceof RexLiteral
          || (node instanceof RexDynamicParam parameter && parameter.getIndex() >= 0);
    }
    SqlOperator operator = ((RexCall) node).getOperator();
    // CURRENT_DATE and the like are dynamic, but fixed for a statement.
    return depth > 0
        && operator.isDeterministic()
        && (!operator.isDynamicFunction() || operator.getSyntax() == SqlSyntax.FUNCTION_ID)
        && ((RexCall) node).getOperands().stream().allMatch(o -> isConstant(o, depth - 1));
  }

  /** The value of a {@link #isConstant constant}, or a {@link Deferred} if it is not known yet. */
  @Nullable Object value(RexNode constant) {
    RexNode node = RexUtil.removeNullabilityCast(rex.getTypeFactory(), constant);
    if (node instanceof RexLiteral literal) {
      return Literals.value(literal);
    } else if (constant instanceof RexDynamicParam parameter) {
      return new Parameter(parameter.getIndex(), false);
    }
    ComputedItem item = compile(constant);
    if (item.arguments().stream().anyMatch(Parameter.class::isInstance)) {
      return item;
    }
    try {
      return item.value(
          name -> {
            throw new IllegalStateException(name + " is not known before the statement runs");
          });
    } catch (RuntimeException e) {
      // It needs the clock or the time zone; or it fails, which matters only if a row reaches it.
      return item;
    }
  }

  private ComputedItem compile(RexNode expression) {
    Shaper shaper = new Shaper();
    RexNode shape = expression.accept(shaper);
    RelDataType noInput = rex.getTypeFactory().builder().build();
    return new ComputedItem(
        expression,
        shapes.computeIfAbsent(
            RexUtil.makeKey(shape),
            key -> RexExecutorImpl.getExecutable(rex, List.of(shape), noInput).getFunction()),
        shaper.arguments);
  }

  /** Replaces literals and parameters by parameters that are numbered from zero. */
  private static final class Shaper extends RexShuttle {
    /** These read their operands after the first while code is generated. */
    private static final Set<SqlKind> NEED_LITERALS =
        Set.of(SqlKind.CAST, SqlKind.SAFE_CAST, SqlKind.FLOOR, SqlKind.CEIL, SqlKind.SEARCH);

    private final List<Object> arguments = new ArrayList<>();

    @Override
    public RexNode visitCall(RexCall call) {
      List<RexNode> operands = new ArrayList<>();
      for (RexNode operand : call.getOperands()) {
        boolean keep =
            operand instanceof RexLiteral
                && (operands.isEmpty() ? call.isA(SqlKind.EXTRACT) : call.isA(NEED_LITERALS));
        operands.add(keep ? operand : operand.accept(this));
      }
      return call.clone(call.getType(), operands);
    }

    @Override
    public RexNode visitDynamicParam(RexDynamicParam parameter) {
      return argument(new Parameter(parameter.getIndex(), false), parameter.getType());
    }

    @Override
    public RexNode visitLiteral(RexLiteral literal) {
      RelDataType type = literal.getType();
      Object value = Literals.value(literal);
      boolean plain =
          SqlTypeUtil.isNumeric(type)
              || SqlTypeUtil.isCharacter(type)
              || SqlTypeUtil.isDate(type)
              || SqlTypeUtil.isTimestamp(type);
      return plain && value != null ? argument(value, type) : literal;
    }

    private RexNode argument(Object value, RelDataType type) {
      arguments.add(value);
      return new RexDynamicParam(type, arguments.size() - 1);
    }
  }
}
