package dev.sieve.remote.sql;

import com.google.common.base.Joiner;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.Variables;
import dev.sieve.logical.list.ListOperator;
import dev.sieve.remote.catalog.RemoteColumn;
import dev.sieve.remote.operator.KeyTest;
import dev.sieve.remote.product.Capability;
import dev.sieve.remote.text.KeyPlaceholder;
import dev.sieve.remote.text.ValuePlaceholder;
import dev.sieve.scalar.OperatorAlias;
import dev.sieve.scalar.TimeFunction;
import dev.sieve.scalar.Volatility;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Writes the expressions over one row. It handles values, comparisons and logic, which every
 * database has, and hands any other call to the writer for its kind.
 */
final class ExpressionWriter {
  /** A sub-query counts as this many nodes, so that one is written at most a few times. */
  static final int SUB_QUERY_SIZE = 30;

  private final StatementScope scope;
  private final RexBuilder rex;
  private final List<SqlColumn> row;

  /** Writes the sub-queries, and knows the rows that they can refer to. */
  private final QueryWriter inner;

  ExpressionWriter(StatementScope scope, RexBuilder rex, List<SqlColumn> row, QueryWriter inner) {
    this.scope = scope;
    this.rex = rex;
    this.row = row;
    this.inner = inner;
  }

  RexBuilder rex() {
    return rex;
  }

  SqlNode field(int ordinal) {
    return row.get(ordinal).value().get();
  }

  int size(RexNode node) {
    return size(node, row);
  }

  /** The size that an expression has with the columns of a row written out in it. */
  static int size(RexNode node, List<SqlColumn> row) {
    if (node instanceof RexInputRef ref) {
      return row.get(ref.getIndex()).size();
    }
    int size = node instanceof RexSubQuery ? SUB_QUERY_SIZE : 1;
    if (node instanceof RexCall call) {
      size += call.operands.stream().mapToInt(operand -> size(operand, row)).sum();
    }
    return size;
  }

  /** The column of this row or of an outer one that a node is, or else null. */
  @Nullable SqlColumn columnOf(RexNode node) {
    if (node instanceof RexInputRef ref) {
      return row.get(ref.getIndex());
    }
    return node instanceof RexFieldAccess access ? inner.outerColumn(access) : null;
  }

  SqlColumn column(RexNode expression) {
    if (Casts.withoutIdle(expression) instanceof RexInputRef ref) {
      return row.get(ref.getIndex());
    }
    boolean nested =
        Scalars.hasSubQuery(expression)
            || !Variables.directlyIn(List.of(expression)).isEmpty()
            || Scalars.inputs(expression).asList().stream()
                .anyMatch(i -> row.get(i).form() == SqlColumn.Form.NESTED);
    return new SqlColumn(
        () -> value(expression),
        () -> isConstant(expression) ? value(expression) : compared(expression),
        nested ? SqlColumn.Form.NESTED : SqlColumn.Form.EXPRESSION,
        size(expression, row),
        times().of(expression));
  }

  /** A conjunct of a WHERE, ON or HAVING clause. */
  SqlNode condition(RexNode conjunct) {
    if (conjunct.isA(SqlKind.IS_TRUE)) {
      return condition(((RexCall) conjunct).operands.get(0));
    } else if (conjunct instanceof RexSubQuery in && in.isA(SqlKind.IN)) {
      return subQueries().whetherTrue(in);
    } else if (conjunct instanceof RexLiteral) {
      return SqlStdOperatorTable.EQUALS.createCall(
          Syntax.POS, Syntax.number(1), Syntax.number(conjunct.isAlwaysTrue() ? 1 : 0));
    }
    if (conjunct.isA(SqlKind.NOT)
        && ((RexCall) conjunct).operands.get(0) instanceof RexSubQuery in
        && subQueries().suitsAntiJoin(in)) {
      return subQueries().notIn(in);
    }
    return predicate(conjunct);
  }

  /** Where a boolean is no predicate by itself, it is compared with 1. */
  SqlNode predicate(RexNode node) {
    RexNode bare = Casts.withoutIdle(node);
    boolean stored =
        !(bare instanceof RexCall) || bare.isA(SqlKind.CASE) || bare.isA(SqlKind.COALESCE);
    return stored
            && !RexLiteral.isNullLiteral(bare)
            && !scope.dialect().has(Capability.BOOLEAN_VALUES)
        ? Syntax.format("(%s = 1)", Syntax.operand(write(bare)))
        : write(bare);
  }

  private SqlNode value(RexNode expression) {
    if (SqlTypeUtil.isBoolean(expression.getType()) && expression instanceof RexCall) {
      scope.require(Capability.BOOLEAN_VALUES);
    }
    return asOperand(expression);
  }

  /** An operand of a comparison. */
  SqlNode compared(RexNode operand) {
    RexNode bare = Casts.withoutWidening(operand);
    SqlColumn column = columnOf(bare);
    if (column != null) {
      return column.compared().get();
    } else if ((bare instanceof RexLiteral
            || bare instanceof RexDynamicParam
            || NullCalls.isNull(bare))
        && !SqlTypeUtil.isBoolean(bare.getType())) {
      return constant(bare, bare.getType(), false);
    }
    return bare instanceof RexSubQuery query && query.isA(SqlKind.SCALAR_QUERY)
        ? subQueries().scalar(query, SqlColumn::compared)
        : value(bare);
  }

  private SqlNode asOperand(RexNode node) {
    SqlNode sql = write(node);
    return Casts.withoutIdle(node).isA(SqlKind.EXISTS)
            && scope.dialect().has(Capability.REWRITES_EXISTS)
        ? Syntax.truthOf(sql)
        : sql;
  }

  SqlNode write(RexNode original) {
    RexNode node = Casts.withoutIdle(original);
    SqlColumn column = columnOf(node);
    if (column != null) {
      return column.value().get();
    } else if (node instanceof RexSubQuery query) {
      return subQueries().write(query);
    } else if (node instanceof RexOver over) {
      return new WindowWriter(scope, this).write(over);
    } else if (NullCalls.isNull(node) && SqlTypeUtil.isBoolean(node.getType())) {
      // A bare NULL is no predicate in some databases.
      return Syntax.format("(NULLIF(1, 1) = 1)");
    } else if (!(node instanceof RexCall) || NullCalls.isNull(node)) {
      return constant(node, node.getType(), true);
    }
    RexCall call = OperatorAlias.resolve((RexCall) node);
    SqlNode sql = common(call);
    return sql != null ? sql : function(call);
  }

  /** Whether an expression has one value throughout an execution. */
  static boolean isConstant(RexNode node) {
    if (node instanceof RexCall call) {
      return !(call instanceof RexSubQuery || call instanceof RexOver)
          && Volatility.isPure(call)
          && !CallShapes.onlyDatabaseRuns(call)
          && call.operands.stream().allMatch(ExpressionWriter::isConstant);
    }
    return node instanceof RexLiteral || node instanceof RexDynamicParam;
  }

  /**
   * A constant, as a value of a type.
   *
   * @param typed whether no column beside it gives it that type
   */
  SqlNode constant(RexNode node, RelDataType type, boolean typed) {
    ValuePlaceholder.Origin origin;
    if (NullCalls.isNull(node)) {
      origin = new ValuePlaceholder.Constant(null);
    } else if (!ConstantRows.isWritable(node.getType()) || !isConstant(node)) {
      throw new Unwritable("a value of type " + node.getType());
    } else if (TimeFunction.LITERAL.isCalledBy(node)) {
      origin =
          new ValuePlaceholder.Constant(
              ((RexLiteral) ((RexCall) node).operands.get(1)).getValueAs(BigDecimal.class));
    } else if (TimeFunction.EXPLICIT_CAST.isCalledBy(node)
        && RexLiteral.intValue(((RexCall) node).operands.get(1)) > RemoteColumn.MILLIS) {
      return constant(Casts.withoutIdle(((RexCall) node).operands.get(0)), type, typed);
    } else if (node instanceof RexLiteral literal) {
      origin =
          new ValuePlaceholder.Constant(
              ConstantRows.value(literal.getValueAs(Comparable.class), literal.getType()));
    } else {
      origin =
          node instanceof RexDynamicParam parameter
              ? new ValuePlaceholder.Bound(parameter.getIndex())
              : new ValuePlaceholder.Computed(node, rex);
    }
    return scope.place(new ValuePlaceholder(origin, type, typed));
  }

  private SqlNode function(RexCall call) {
    CallWriter calls = new CallWriter(scope, this);
    boolean computable = isConstant(call) && ConstantRows.isWritable(call.getType());
    SqlNode sql = times().write(call);
    try {
      sql = sql != null ? sql : calls.listed(call);
    } catch (Unwritable operand) {
      if (!computable) {
        throw operand;
      }
    }
    if (sql != null) {
      return sql;
    } else if (computable) {
      return constant(call, call.getType(), true);
    } else if (calls.goesAsWritten(call)) {
      return calls.asWritten(call);
    }
    throw new Unwritable(
        call.getOperator().getName()
            + " of "
            + Joiner.on(", ").join(RexUtil.types(call.operands))
            + (call.isA(SqlKind.CAST) ? " to " + call.getType() : "")
            + ", since "
            + scope.dialect().product()
            + " is not known to compute that as Calcite does");
  }

  /** Returns null if the call is none that every database has. */
  private @Nullable SqlNode common(RexCall call) {
    SqlOperator operator = call.getOperator();
    List<RexNode> operands = call.operands;
    ListOperator list = ListOperator.of(call);
    if (list != null) {
      SqlNode in = lists().in(operands, ConstantRows.ofList(call, scope.dialect()));
      return list.list().negated() ? Syntax.not(in) : in;
    } else if (operator instanceof KeyTest test) {
      return scope.place(
          new KeyPlaceholder(
              test.slot(), lists().key(operands.get(0)), times().typeBeside(operands.get(0))));
    }
    return switch (call.getKind()) {
      case AND, OR -> {
        SqlNode in = call.isA(SqlKind.OR) ? lists().equalities(call) : null;
        yield in != null
            ? in
            : SqlUtil.createCall(
                operator, Syntax.POS, operands.stream().map(this::predicate).toList());
      }
      case SEARCH -> lists().search(call, rex);
      case NOT -> Syntax.not(predicate(operands.get(0)));
      case PLUS_PREFIX -> write(operands.get(0));
      case IS_DISTINCT_FROM, IS_NOT_DISTINCT_FROM ->
          scope.dialect().has(Capability.DISTINCT_FROM) ? comparison(call) : nullSafe(call);
      case EQUALS, NOT_EQUALS, LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL ->
          comparison(call);
      case IS_NULL, IS_NOT_NULL ->
          operator.createCall(Syntax.POS, Syntax.operand(tested(operands.get(0))));
      case IS_TRUE, IS_NOT_TRUE, IS_FALSE, IS_NOT_FALSE -> truthTest(call);
      case CASE, COALESCE -> choice(call);
      default -> null;
    };
  }

  private SqlNode tested(RexNode operand) {
    return isConstant(operand) ? value(operand) : compared(operand);
  }

  private SqlNode choice(RexCall call) {
    SqlTypeName time = times().of(call);
    Function<RexNode, SqlNode> result =
        operand -> time == null ? value(operand) : times().beside(operand, time);
    if (call.isA(SqlKind.COALESCE)) {
      return Syntax.format(
          "COALESCE(" + Syntax.places(call.operandCount()) + ")",
          call.operands.stream().map(result).toArray(SqlNode[]::new));
    }
    SqlNode[] parts = new SqlNode[call.operandCount()];
    for (int i = 0; i < parts.length; i++) {
      RexNode operand = call.operands.get(i);
      parts[i] = RexUtil.isCasePredicate(call, i) ? predicate(operand) : result.apply(operand);
    }
    return Syntax.format(
        "CASE" + " WHEN %s THEN %s".repeat(parts.length / 2) + " ELSE %s END", parts);
  }

  private SqlNode comparison(RexCall call) {
    return call.getOperator().createCall(Syntax.POS, times().compared(call.operands));
  }

  private SqlNode nullSafe(RexCall call) {
    List<SqlNode> sides = times().compared(call.operands);
    SqlNode left = sides.get(0);
    SqlNode right = sides.get(1);
    SqlNode same =
        Syntax.format(
            "(%s = %s AND %s IS NOT NULL AND %s IS NOT NULL OR %s IS NULL AND %s IS NULL)",
            left, right, left, right, left, right);
    return call.isA(SqlKind.IS_DISTINCT_FROM) ? Syntax.not(same) : same;
  }

  private SqlNode truthTest(RexCall call) {
    if (scope.dialect().has(Capability.TRUTH_TESTS)) {
      return comparison(call);
    }
    SqlNode operand = predicate(call.operands.get(0));
    boolean ofTrue = call.isA(SqlKind.IS_TRUE) || call.isA(SqlKind.IS_NOT_TRUE);
    boolean holds = call.isA(SqlKind.IS_TRUE) || call.isA(SqlKind.IS_FALSE);
    return Syntax.format(
        "(CASE WHEN %s THEN 1 ELSE 0 END = %s)",
        ofTrue ? operand : Syntax.not(operand), Syntax.number(holds ? 1 : 0));
  }

  TimeWriter times() {
    return new TimeWriter(scope, this);
  }

  private ListWriter lists() {
    return new ListWriter(scope, this);
  }

  private SubQueryWriter subQueries() {
    return new SubQueryWriter(scope, this, inner);
  }
}
