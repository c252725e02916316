package dev.sieve.remote.sql;

import static java.util.Objects.requireNonNull;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.Variables;
import dev.sieve.remote.product.Capability;
import dev.sieve.remote.product.Entry;
import dev.sieve.remote.text.ItemSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.jspecify.annotations.Nullable;

/** Writes the sub-queries in the expressions over one row. */
final class SubQueryWriter {
  private final StatementScope scope;
  private final ExpressionWriter expressions;
  private final QueryWriter inner;

  SubQueryWriter(StatementScope scope, ExpressionWriter expressions, QueryWriter inner) {
    this.scope = scope;
    this.expressions = expressions;
    this.inner = inner;
  }

  SqlNode write(RexSubQuery query) {
    SqlNode holds = whetherTrue(query);
    if ((scope.dialect().has(Capability.ROW_SUB_QUERIES)
            && !scope.dialect().has(Capability.LOOSE_ROW_EQUALITY))
        || query.operands.size() < 2
        || !query.getType().isNullable()
        || ConstantRows.of(query.rel) != null) {
      return holds;
    }

    SqlNode mayHold =
        existsRow(
            query,
            (key, item) ->
                Syntax.format("(%s = %s OR %s IS NULL OR %s IS NULL)", key, item, key, item));
    return Syntax.format("CASE WHEN %s THEN TRUE WHEN %s THEN NULL ELSE FALSE END", holds, mayHold);
  }

  /** Whether the sub-query of an IN has a row whose fields all pass a test with their keys. */
  private SqlNode existsRow(RexSubQuery in, BinaryOperator<SqlNode> test) {
    if (!canBeRepeated(in)) {
      throw new Unwritable("this IN of rows");
    }
    return inner.exists(
        in.rel,
        (field, item) ->
            test.apply(Syntax.operand(expressions.compared(in.operands.get(field))), item));
  }

  /** For a place where FALSE and UNKNOWN come to the same. */
  SqlNode whetherTrue(RexSubQuery query) {
    ItemSource rows = query.isA(SqlKind.IN) ? ConstantRows.of(query.rel) : null;
    if (rows != null) {
      return new ListWriter(scope, expressions)
          .in(query.operands, RelOptUtil.getFieldTypeList(query.rel.getRowType()), rows);
    }
    if (query.isA(SqlKind.SCALAR_QUERY)) {
      return scalar(query, SqlColumn::value);
    } else if (query.isA(SqlKind.EXISTS)) {
      return Syntax.format("EXISTS (%s)", subQuery(query, null));
    }
    if (query.operands.stream()
        .anyMatch(
            operand -> operand.getType().isStruct() || expressions.times().isExact(operand))) {
      throw new Unwritable("a sub-query whose column is a ROW, or a time with all its digits");
    }
    List<SqlNode> key =
        query.operands.stream()
            .map(operand -> Syntax.operand(expressions.compared(operand)))
            .toList();
    String test;
    if (query.isA(SqlKind.IN)) {
      test = "IN";
    } else if (query.getOperator() instanceof SqlQuantifyOperator quantified) {
      scope.require(Capability.QUANTIFIED_COMPARISONS);
      if (key.size() > 1 && !scope.dialect().has(Capability.QUANTIFIED_ROWS)) {

        throw new Unwritable("a quantified comparison of rows");
      }
      test = quantified.comparisonKind.sql + (query.isA(SqlKind.ALL) ? " ALL" : " ANY");
    } else {
      throw new Unwritable("the sub-query operator " + query.getOperator().getName());
    }
    if (key.size() > 1) {
      scope.require(Capability.ROW_SUB_QUERIES);
      if (!scope.dialect().has(Capability.ROW_SUB_QUERIES)) {
        // DuckDB would take it, and get NULLs wrong.
        return existsRow(query, (field, item) -> Syntax.format("%s = %s", field, item));
      }
    }
    if (scope.dialect().has(Capability.MISREADS_NESTED_KEYS)
        && !query.operands.stream().allMatch(this::isPlain)
        && (key.size() > 1 || !Variables.freeIn(query.rel).isEmpty())) {
      throw new Unwritable("a sub-query or a window in the key of this IN");
    }
    String fields = Syntax.places(key.size());
    List<SqlNode> parts = new ArrayList<>(key);
    parts.add(subQuery(query, SqlColumn::compared));
    SqlNode sql =
        Syntax.format(
            "(" + (key.size() > 1 ? "(" + fields + ")" : fields) + " " + test + " (%s))",
            parts.toArray(SqlNode[]::new));
    return !query.isA(SqlKind.IN) && scope.dialect().has(Capability.MISREADS_NEGATED_QUANTIFIERS)
        ? Syntax.format("(%s = 1)", sql)
        : sql;
  }

  SqlNode scalar(RexSubQuery query, Function<SqlColumn, Supplier<SqlNode>> form) {
    if (!scope.dialect().has(Capability.TAKES_FIRST_ROW)
        || StatementWriter.hasOneRowAtMost(query.rel)) {
      return Syntax.format("(%s)", subQuery(query, form));
    }
    scope.require(Capability.CORRELATION);
    SelectBlock rows = inner.block(query.rel, SelectBlock::isPlain);
    QueryWriter.checkNoExactTime(rows, query.rel);
    rows.fetch = Syntax.number(2);
    SelectBlock two = DerivedTable.of(scope, rows);
    Entry test = requireNonNull(scope.find("AT_MOST_ONE(_)", List.of(Set.of("int"))));
    SqlNode only =
        Syntax.format(
            "CASE WHEN %s THEN MIN(%s) END",
            Syntax.spell(test.spelling(), List.of(() -> Syntax.format("COUNT(*)")), null),
            form.apply(two.columns.get(0)).get());
    two.orderBy = List.of();
    return Syntax.format(
        "(%s)", two.select(SqlNodeList.of(only), List.of(), false, scope.dialect()));
  }

  private SqlNode subQuery(
      RexSubQuery query, @Nullable Function<SqlColumn, Supplier<SqlNode>> form) {
    scope.require(
        Variables.freeIn(query.rel).isEmpty() ? Capability.SUB_QUERIES : Capability.CORRELATION);
    if (scope.dialect().has(Capability.FLATTENS_CORRELATION)
        && Nodes.any(query.rel, SubQueryWriter::resistsFlattening)) {
      throw new Unwritable("a window, a full join or grouping sets that depend on an outer row");
    }
    return inner.subQuery(
        query.rel,
        form,
        query.operands.isEmpty() || !scope.dialect().has(Capability.NO_LIMIT_IN_SUB_QUERY));
  }

  boolean suitsAntiJoin(RexSubQuery in) {
    return scope.dialect().has(Capability.RESCANS_NOT_IN)
        && in.isA(SqlKind.IN)
        && in.operands.size() == 1
        && ConstantRows.of(in.rel) == null
        && !expressions.times().isExact(in.operands.get(0))
        && canBeRepeated(in);
  }

  /** Whether the sub-query may be written twice, and its key inside it. */
  private boolean canBeRepeated(RexSubQuery in) {
    return Scalars.isDeterministic(in)
        && in.operands.stream().allMatch(this::isPlain)
        && !Nodes.any(in.rel, StatementWriter::mayVary);
  }

  private boolean isPlain(RexNode key) {
    return expressions.column(key).form() != SqlColumn.Form.NESTED && !RexOver.containsOver(key);
  }

  private static boolean resistsFlattening(RelNode rel) {
    return ((rel instanceof Join join && join.getJoinType() == JoinRelType.FULL)
            || (rel instanceof Aggregate aggregate && !Aggregate.isSimple(aggregate))
            || RexOver.containsOver(Nodes.expressions(rel), null))
        && !Variables.freeIn(rel).isEmpty();
  }

  /**
   * PostgreSQL reads the whole sub-query of a NOT IN for each row, once that outgrows its working
   * memory. It makes a hash join of a NOT EXISTS.
   */
  SqlNode notIn(RexSubQuery in) {
    RexNode key = in.operands.get(0);
    SqlNode sql = Syntax.operand(expressions.compared(key));
    List<SqlNode> terms = new ArrayList<>();
    terms.add(
        Syntax.not(inner.exists(in.rel, (field, item) -> Syntax.format("%s = %s", sql, item))));
    if (in.getType().isNullable()) {
      terms.add(
          Syntax.not(inner.exists(in.rel, (field, item) -> Syntax.format("%s IS NULL", item))));
      terms.add(
          Syntax.format(
              "(%s IS NOT NULL OR NOT EXISTS (%s))", sql, inner.subQuery(in.rel, null, true)));
    }
    return requireNonNull(Syntax.and(terms));
  }
}
