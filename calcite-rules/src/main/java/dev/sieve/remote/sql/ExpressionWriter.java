package dev.sieve.remote.sql;

import static java.util.Objects.requireNonNull;

import dev.sieve.logical.Scalars;
import dev.sieve.logical.Variables;
import dev.sieve.logical.list.ListOperator;
import dev.sieve.remote.text.Capability;
import dev.sieve.remote.text.Product;
import dev.sieve.remote.text.ValuePlaceholder;
import dev.sieve.scalar.HiddenComparison;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.apache.calcite.rel.rel2sql.SqlImplementor;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.NlsString;
import org.jspecify.annotations.Nullable;

/**
 * Writes the expressions over one row. It handles comparisons, literals and parameters, and leaves
 * functions and windows to Calcite.
 */
final class ExpressionWriter extends SqlImplementor.Context {
  /** A sub-query counts as this many nodes, so that one is written at most a few times. */
  static final int SUB_QUERY_SIZE = 30;

  /** Calcite removes these, or runs them itself. */
  private static final Set<SqlKind> INTERNAL =
      EnumSet.of(
          SqlKind.REINTERPRET, SqlKind.V2M, SqlKind.M2V, SqlKind.M2X, SqlKind.SAME_PARTITION);

  private final StatementScope scope;
  private final RexBuilder rex;
  private final List<SqlColumn> row;

  /** Writes the sub-queries, and knows the rows that they can refer to. */
  private final QueryWriter inner;

  ExpressionWriter(StatementScope scope, RexBuilder rex, List<SqlColumn> row, QueryWriter inner) {
    super(scope.syntax(), row.size());
    this.scope = scope;
    this.rex = rex;
    this.row = row;
    this.inner = inner;
  }

  @Override
  public SqlNode field(int ordinal) {
    return row.get(ordinal).value().get();
  }

  @Override
  public SqlNode orderField(int ordinal) {
    return field(ordinal);
  }

  @Override
  public SqlImplementor implementor() {
    throw new Unwritable("a sub-query of this kind");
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
        () -> RexUtil.isNullLiteral(expression, true) ? value(expression) : compared(expression),
        nested ? SqlColumn.Form.NESTED : SqlColumn.Form.EXPRESSION,
        size(expression, row));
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
    return conjunct instanceof RexInputRef ? compared(conjunct) : toSql(null, conjunct);
  }

  private SqlNode value(RexNode expression) {
    if (expression.isA(SqlKind.ROW)) {
      throw new Unwritable("a ROW as a column, which each driver gives in a class of its own");
    }
    if (SqlTypeUtil.isBoolean(expression.getType())) {
      scope.require(Capability.BOOLEAN_VALUES);
    }
    SqlNode sql = asOperand(expression);
    SqlTypeName type = expression.getType().getSqlTypeName();
    SqlNode spec =
        SqlUtil.isNullLiteral(sql, false) && type != SqlTypeName.NULL && type != SqlTypeName.ANY
            ? scope.syntax().getCastSpec(expression.getType())
            : null;
    return spec == null ? sql : SqlStdOperatorTable.CAST.createCall(Syntax.POS, sql, spec);
  }

  /** An operand of a comparison. */
  SqlNode compared(RexNode operand) {
    RexNode bare = Casts.withoutWidening(operand);
    if (bare instanceof RexInputRef ref) {
      return row.get(ref.getIndex()).compared().get();
    } else if (bare instanceof RexFieldAccess access) {
      return inner.outerColumn(access).compared().get();
    }
    return bare instanceof RexSubQuery query && query.isA(SqlKind.SCALAR_QUERY)
        ? Syntax.format("(%s)", subQueries().subQuery(query, SqlColumn::compared))
        : asOperand(bare);
  }

  /**
   * H2 writes the query of a derived table out again, and then drops the parentheses of an EXISTS.
   */
  private SqlNode asOperand(RexNode node) {
    SqlNode sql = toSql(null, node);
    return Casts.withoutIdle(node).isA(SqlKind.EXISTS) && scope.dialect().product() == Product.H2
        ? Syntax.truthOf(sql)
        : sql;
  }

  @Override
  public SqlNode toSql(@Nullable RexProgram program, RexNode original) {
    RexNode node =
        scope.syntax().prepareUnparse(HiddenComparison.revealed(withoutNeedlessCasts(original)));
    if (node instanceof RexDynamicParam parameter) {
      int index = parameter.getIndex();
      return scope.place(
          index < 0
              ? new ValuePlaceholder.Outer(index, parameter.getType())
              : new ValuePlaceholder.Bound(index, parameter.getType()));
    } else if (node instanceof RexFieldAccess access) {
      return inner.outerColumn(access).value().get();
    } else if (node instanceof RexLiteral literal) {
      return literal(literal);
    } else if (node instanceof RexSubQuery query) {
      return subQueries().write(query);
    } else if (node instanceof RexCall && NullCalls.isNull(node)) {
      return literal(rex.makeNullLiteral(node.getType()));
    } else if (node instanceof RexCall call) {
      SqlNode own = call(call);
      return own != null ? own : super.toSql(null, call);
    }
    return super.toSql(null, node);
  }

  /**
   * A DECIMAL that is wider than the type system allows comes from an implicit cast. A dialect
   * would write it narrower, and the database could overflow.
   */
  private RexNode withoutNeedlessCasts(RexNode node) {
    int allowed = rex.getTypeFactory().getTypeSystem().getMaxPrecision(SqlTypeName.DECIMAL);
    boolean wide = SqlTypeUtil.isDecimal(node.getType()) && node.getType().getPrecision() > allowed;
    return wide ? Casts.withoutWidening(node) : Casts.withoutIdle(node);
  }

  private SqlNode literal(RexLiteral literal) {
    Comparable<?> value = literal.getValueAs(Comparable.class);
    if (value == null && SqlTypeUtil.isBoolean(literal.getType())) {
      // A bare NULL is no predicate in some databases.
      return Syntax.format("(NULLIF(1, 1) = 1)");
    }
    if (value instanceof Number number && literal.getType().getSqlTypeName() == SqlTypeName.REAL) {
      return scope.place(new ValuePlaceholder.Literal(number.floatValue(), literal.getType()));
    } else if (value instanceof Double number && !Double.isFinite(number)) {
      return scope.place(new ValuePlaceholder.Literal(number, literal.getType()));
    }
    boolean unquotable =
        value instanceof NlsString text
            && text.getValue().contains("\\")
            && !scope.dialect().has(Capability.PLAIN_BACKSLASHES);
    if (value != null && (unquotable || value instanceof UUID)) {
      return scope.place(new ValuePlaceholder.Literal(value, literal.getType()));
    }
    return value instanceof NlsString text && !scope.syntax().supportsCharSet()
        ? SqlLiteral.createCharString(text.getValue(), Syntax.POS)
        : super.toSql(null, literal);
  }

  /** Returns null if Calcite writes the call rightly. */
  private @Nullable SqlNode call(RexCall call) {
    SqlOperator operator = call.getOperator();
    List<RexNode> operands = call.operands;
    ListOperator list = ListOperator.of(call);
    if (list != null) {
      SqlNode in = lists().in(operands, ConstantRows.ofList(call, scope.dialect()));
      return list.list().negated() ? Syntax.not(in) : in;
    } else if (operator instanceof KeyTest test) {
      return scope.place(test.on(lists().key(operands.get(0))));
    } else if (operator instanceof ExactText) {
      return Syntax.format(
          requireNonNull(scope.dialect().product().exactText()), toSql(null, operands.get(0)));
    } else if (!isStandard(operator) || (call instanceof RexOver over && !canRun(over))) {
      throw new Unwritable(
          call instanceof RexOver ? "a window" : "the function " + operator.getName());
    }
    return switch (call.getKind()) {
      case OR -> lists().equalities(call);
      case SEARCH -> lists().search(call, rex);
      case NOT -> Syntax.not(toSql(null, operands.get(0)));
      case MINUS_PREFIX, CHECKED_MINUS_PREFIX ->
          Syntax.format("(-(%s))", toSql(null, operands.get(0)));
      case IS_DISTINCT_FROM, IS_NOT_DISTINCT_FROM ->
          scope.dialect().has(Capability.DISTINCT_FROM) ? comparison(call) : nullSafe(call);
      case EQUALS,
          NOT_EQUALS,
          LESS_THAN,
          LESS_THAN_OR_EQUAL,
          GREATER_THAN,
          GREATER_THAN_OR_EQUAL,
          IS_NULL,
          IS_NOT_NULL ->
          comparison(call);
      case IS_TRUE, IS_NOT_TRUE, IS_FALSE, IS_NOT_FALSE -> truthTest(call);
      default -> null;
    };
  }

  /** Whether an operator is one of SQL's, rather than a host's, Sieve's or Calcite's own. */
  static boolean isStandard(SqlOperator operator) {
    return !(operator instanceof SqlFunction function && function.getFunctionType().isUserDefined())
        && !operator.getClass().getName().startsWith("dev.sieve.")
        && !INTERNAL.contains(operator.getKind())
        && !operator.equals(SqlStdOperatorTable.DIVIDE_INTEGER)
        && (!operator.getName().startsWith("$") || operator.getKind() == SqlKind.SUM0);
  }

  /**
   * Many databases with windows lack DISTINCT, IGNORE NULLS and EXCLUDE, and no dialect says which.
   */
  private boolean canRun(RexOver over) {
    return scope.syntax().supportsWindowFunctions()
        && !over.isDistinct()
        && !over.ignoreNulls()
        && (over.getWindow().getExclude() == RexWindowExclusion.EXCLUDE_NO_OTHER
            || scope.dialect().product() == Product.POSTGRESQL);
  }

  private SqlNode comparison(RexCall call) {
    return call.getOperator()
        .createCall(
            Syntax.POS,
            call.operands.stream().map(operand -> Syntax.operand(compared(operand))).toList());
  }

  private SqlNode nullSafe(RexCall call) {
    SqlNode left = Syntax.operand(compared(call.operands.get(0)));
    SqlNode right = Syntax.operand(compared(call.operands.get(1)));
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
    SqlNode operand = compared(call.operands.get(0));
    boolean ofTrue = call.isA(SqlKind.IS_TRUE) || call.isA(SqlKind.IS_NOT_TRUE);
    boolean holds = call.isA(SqlKind.IS_TRUE) || call.isA(SqlKind.IS_FALSE);
    return Syntax.format(
        "(CASE WHEN %s THEN 1 ELSE 0 END = %s)",
        ofTrue ? operand : Syntax.not(operand), Syntax.number(holds ? 1 : 0));
  }

  private ListWriter lists() {
    return new ListWriter(scope, this);
  }

  private SubQueryWriter subQueries() {
    return new SubQueryWriter(scope, this, inner);
  }
}
