package dev.sieve.sql.validator;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.AggregatingSelectScope;
import org.apache.calcite.sql.validate.DelegatingScope;
import org.apache.calcite.sql.validate.ListScope;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a sub-query takes from an enclosing query, and hides it in an {@link OuterValue}.
 *
 * <p>The fault: Calcite refuses an outer column in a sub-query that groups, as in {@code HAVING
 * MIN(i.x) = o.x}, for not being grouped. And it takes an aggregate of outer columns alone, as in
 * {@code WHERE i.x = MAX(o.x)}, for one of the sub-query.
 */
public final class OuterNames {

  private final SqlValidator validator;
  private final IdentityHashMap<SqlSelect, List<SqlNode>> aggregates = new IdentityHashMap<>();

  public OuterNames(SqlValidator validator) {
    this.validator = validator;
  }

  /** The aggregates that a query must compute for its sub-queries. */
  public List<SqlNode> aggregatesOf(SqlSelect select) {
    return aggregates.getOrDefault(select, List.of());
  }

  /** Rewrites the condition of a join whose inputs have been validated. */
  public void rewrite(SqlJoin join) {
    SqlNode condition = join.getCondition();
    SqlValidatorScope scope = validator.getJoinScope(join);
    if (condition != null && join.getConditionType() == JoinConditionType.ON && isNested(scope)) {
      join.setOperand(5, new Hider(scope, false).rewrite(condition));
    }
  }

  /** Rewrites the clauses of a query whose FROM clause has been validated. */
  public void rewrite(SqlSelect select) {
    SqlValidatorScope scope = validator.getWhereScope(select);
    if (!isNested(scope)) {
      return;
    }
    new Hider(scope, false).rewriteWhere(select);
    boolean grouped = validator.isAggregate(select);
    new Hider(scope, grouped).rewriteAfterWhere(select, validator.config().conformance());
    if (grouped && !validator.isAggregate(select)) {
      throw unassigned(select);
    }
  }

  /** For what {@link AggregateOwners} could not resolve. */
  private static RuntimeException unassigned(SqlNode at) {
    return new UnsupportedOperationException(
        "The sub-query at "
            + at.getParserPosition()
            + " has an aggregate of columns of the query around it. Compute that in a derived table of that query");
  }

  private static boolean isNested(SqlValidatorScope scope) {
    SqlValidatorScope parent = ((DelegatingScope) scope).getParent();
    return parent instanceof DelegatingScope && (parent instanceof ListScope || isNested(parent));
  }

  private final class Hider extends ClauseShuttle {
    private final SqlValidatorScope scope;
    private final boolean grouped;

    /**
     * The function of the OVER, FILTER or the like that is being visited, which belongs where that
     * does.
     */
    private @Nullable SqlNode function;

    Hider(SqlValidatorScope scope, boolean grouped) {
      super(validator);
      this.scope = scope;
      this.grouped = grouped;
    }

    @Override
    SqlNode column(SqlIdentifier name) {
      SqlValidatorScope owner = grouped ? ColumnOwners.of(name, scope) : null;
      return owner == null || owner == scope
          ? name
          : new OuterValue(validator.expand(name, scope), scope, null)
              .createCall(name.getParserPosition());
    }

    @Override
    public SqlNode visit(SqlCall call) {
      SqlCall whole = ColumnOwners.isAggregate(call) && call != function ? withColumns(call) : null;
      SqlSelect outer = whole == null ? null : aggregatedBy(whole);
      if (whole == null || outer == null) {
        if (call.getKind() == SqlKind.OVER || call.isA(ColumnOwners.AROUND_AGGREGATE)) {
          function = call.operand(0);
        }
        return super.visit(call);
      }
      SqlNode qualified = validator.expand(whole, validator.getWhereScope(outer));
      aggregates.computeIfAbsent(outer, key -> new ArrayList<>()).add(qualified);
      return new OuterValue(qualified, validator.getSelectScope(outer), outer)
          .createCall(call.getParserPosition());
    }

    /** A merged column has been taken for a group key, which it need not be within an aggregate. */
    private SqlCall withColumns(SqlCall aggregate) {
      return (SqlCall)
          requireNonNull(
              aggregate.accept(
                  new SqlShuttle() {
                    @Override
                    public @Nullable SqlNode visit(SqlCall call) {
                      if (call.getOperator() instanceof OuterValue outer) {
                        return outer.expression();
                      }
                      return call.isA(SqlKind.QUERY) ? call : super.visit(call);
                    }
                  }));
    }

    /** Where SQL allows the outer query no aggregate, as in its WHERE, it stays the sub-query's. */
    private @Nullable SqlSelect aggregatedBy(SqlCall call) {
      SqlValidatorScope owner = ColumnOwners.innermost(call, scope);
      if (owner == null || owner == scope) {
        return null;
      }
      for (SqlValidatorScope around = scope;
          around instanceof DelegatingScope nested;
          around = nested.getParent()) {
        if (around instanceof AggregatingSelectScope groups
            && validator.getWhereScope(groups.getNode()) == owner
            && validator.isAggregate(groups.getNode())) {
          return groups.getNode();
        }
      }
      if (owner.getNode() instanceof SqlSelect outer
          && AggregateOwners.subQueries(outer).contains(scope.getNode())) {
        throw unassigned(scope.getNode());
      }
      return null;
    }
  }
}
