package dev.sieve.sql;

import com.google.common.collect.Sets;
import dev.sieve.logical.Scalars;
import dev.sieve.optimizer.workaround.FalseTests;
import dev.sieve.optimizer.workaround.FloatOrder;
import dev.sieve.optimizer.workaround.RowComparisons;
import dev.sieve.optimizer.workaround.UnorderedAll;
import dev.sieve.scalar.NullQuotients;
import dev.sieve.sql.converter.LikeEscapes;
import dev.sieve.sql.converter.OuterReferences;
import dev.sieve.sql.converter.RandomCalls;
import dev.sieve.sql.converter.RowNullTests;
import dev.sieve.sql.converter.SafeCasts;
import dev.sieve.sql.converter.TimeDifferences;
import dev.sieve.sql.converter.WindowTypes;
import dev.sieve.sql.validator.MergedKey;
import dev.sieve.sql.validator.NullResults;
import dev.sieve.sql.validator.OuterValue;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.util.SqlVisitor;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/** Converts the calls that Calcite's converter would get wrong, and leaves the others to it. */
final class ExpressionConverter {
  private final RexBuilder rex;
  private final RandomCalls draws;

  /**
   * A call in here comes back through Calcite's converter, and must then go on to Calcite's code.
   */
  private final Set<SqlNode> converting = Sets.newIdentityHashSet();

  private final IdentityHashMap<SqlNode, Converted> converted = new IdentityHashMap<>();

  /**
   * Where an expression stands.
   *
   * @param rows what it is computed over, if that is known yet
   * @param stock converts a call in Calcite's way, and its operands in Sieve's
   */
  record Site(
      SqlRexContext context,
      SqlValidatorScope scope,
      @Nullable RelNode rows,
      SqlVisitor<RexNode> stock) {}

  /** A sub-query's expression, which holds for the same text over the same rows. */
  private record Converted(SqlNode node, Site site, RexNode value) {}

  ExpressionConverter(RexBuilder rex, RandomCalls draws) {
    this.rex = rex;
    this.draws = draws;
  }

  /**
   * Returns null to leave the call to Calcite.
   *
   * @param references null if Calcite binds outer columns
   */
  @Nullable RexNode convert(SqlCall call, Site site, @Nullable OuterReferences references) {
    if (converting.contains(call)) {
      return null;
    } else if (call.getOperator() instanceof OuterValue outer) {
      return outerValue(outer, site, references);
    } else if (call.getOperator() instanceof MergedKey key) {
      return rex.makeCall(key.type(), key, List.of());
    } else if (call.getOperator() instanceof NullResults) {
      RexNode value = site.context.convertExpression(call.operand(0));
      RelDataType type = rex.deriveReturnType(call.getOperator(), List.of(value));
      return Scalars.fit(rex, value, type);
    } else if (call.getKind() == SqlKind.OVER) {
      return WindowTypes.converted(call, byCalcite(call, site), site.scope, rex);

    } else if (call.getKind() == SqlKind.DIVIDE) {
      return NullQuotients.fold(rex, call.accept(site.stock));
    } else if (call.getKind() == SqlKind.SAFE_CAST) {
      return SafeCasts.mend(rex, call.accept(site.stock), site.rows);
    } else if (call.getOperator() instanceof LongChains.Sum sum) {
      return sum.convert(call, site.context);
    } else if (RandomCalls.isDraw(call)) {
      return draws.number(this, call, call.accept(site.stock), rex);
    } else if (call.getKind() == SqlKind.TIMESTAMP_DIFF) {
      return TimeDifferences.mend(call, call.accept(site.stock), rex);
    } else if (call.getKind() == SqlKind.LIKE) {
      return LikeEscapes.mend(rex, call.accept(site.stock));
    } else if (isNullTestOfRow(call, site)) {
      return RowNullTests.mend(
          rex, call.getOperator(), site.context.convertExpression(call.operand(0)));
    } else if (roundsIntervalLiteral(call)) {
      // Calcite's expansion of this has the operands of its CASE in the wrong order.
      return rex.makeCall(call.getOperator(), site.context.convertExpression(call.operand(0)));
    } else if (FalseTests.isFalseTest(call.getKind())) {
      return new FalseTests(rex, site.rows).respell(call.accept(site.stock));
    } else if (call.isA(SqlKind.BINARY_COMPARISON) || call.getKind() == SqlKind.BETWEEN) {
      return FloatOrder.hide(rex, comparison(call, site));
    }
    SqlNode query = queryOf(call);
    return references == null || query == null ? null : subQuery(call, query, site, references);
  }

  private static boolean isNullTestOfRow(SqlCall call, Site site) {
    return (call.getKind() == SqlKind.IS_NULL || call.getKind() == SqlKind.IS_NOT_NULL)
        && site.context.getValidator() instanceof SieveValidator validator
        && RowNullTests.isRow(validator.getValidatedNodeTypeIfKnown(call.operand(0)))
        && validator.isWrittenNullTest(call);
  }

  private static boolean roundsIntervalLiteral(SqlCall call) {
    return (call.getKind() == SqlKind.FLOOR || call.getKind() == SqlKind.CEIL)
        && call.operandCount() == 1
        && call.operand(0) instanceof SqlIntervalLiteral;
  }

  private RexNode byCalcite(SqlCall call, Site site) {
    converting.add(call);
    RexNode value = site.context.convertExpression(call);
    converting.remove(call);
    return value;
  }

  private RexNode comparison(SqlCall call, Site site) {
    RelDataType type = site.context.getValidator().getValidatedNodeTypeIfKnown(call.operand(0));
    if (type == null || !type.isStruct()) {
      return call.accept(site.stock);
    }
    RowComparisons rows = new RowComparisons(rex);
    return call.getKind() == SqlKind.IS_DISTINCT_FROM
            || call.getKind() == SqlKind.IS_NOT_DISTINCT_FROM
        ? rows.compare(
            call.getOperator(),
            site.context.convertExpression(call.operand(0)),
            site.context.convertExpression(call.operand(1)))
        : call.accept(site.stock).accept(rows);
  }

  private static RexNode outerValue(
      OuterValue outer, Site site, @Nullable OuterReferences references) {
    SqlSelect owner = outer.aggregatedBy();
    if (owner == null) {
      return site.context.convertExpression(outer.expression());
    } else if (references == null) {
      throw new UnsupportedOperationException(
          "The aggregate "
              + outer.expression()
              + " of an outer query needs a converter that does not expand sub-queries");
    }
    return references.aggregate(outer, site.context.getValidator().getWhereScope(owner));
  }

  /** Calcite converts an operand of COALESCE or BETWEEN several times. A sub-query stays one. */
  private RexNode subQuery(SqlCall call, SqlNode query, Site site, OuterReferences outer) {
    Converted earlier = converted.get(query);
    if (earlier != null
        && earlier.site.equals(site)
        && earlier.node.equalsDeep(call, Litmus.IGNORE)) {
      return earlier.value;
    }
    RexNode value =
        outer.subQuery(
            query,
            site.scope,
            site.context,
            () ->
                call.getKind() == SqlKind.ALL
                    ? UnorderedAll.mend(rex, byCalcite(call, site), outer::operand)
                    : byCalcite(call, site));
    converted.put(query, new Converted(call, site, value));
    return value;
  }

  /** Returns the query of a sub-query expression, or null for any other call. */
  private static @Nullable SqlNode queryOf(SqlCall call) {
    return switch (call.getKind()) {
      case IN, NOT_IN, SOME, ALL -> call.operand(1) instanceof SqlNodeList ? null : call.operand(1);
      case EXISTS,
          UNIQUE,
          SCALAR_QUERY,
          ARRAY_QUERY_CONSTRUCTOR,
          MAP_QUERY_CONSTRUCTOR,
          MULTISET_QUERY_CONSTRUCTOR ->
          call.operand(0);
      default -> null;
    };
  }
}
