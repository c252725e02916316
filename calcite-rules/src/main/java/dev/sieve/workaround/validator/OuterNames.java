package dev.sieve.workaround.validator;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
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
  private static final Set<SqlKind> AROUND_AGGREGATE =
      Set.of(SqlKind.FILTER, SqlKind.WITHIN_GROUP, SqlKind.WITHIN_DISTINCT);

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
    if (validator.isAggregate(select)) {
      new Hider(scope, true).rewriteAfterWhere(select, validator.config().conformance());
      if (!validator.isAggregate(select)) {
        throw new UnsupportedOperationException(
            "The only aggregates of the sub-query at "
                + select.getParserPosition()
                + " are over columns of the query around it. Compute them in a derived table of that query");
      }
    }
  }

  private static boolean isNested(SqlValidatorScope scope) {
    SqlValidatorScope parent = ((DelegatingScope) scope).getParent();
    return parent instanceof DelegatingScope && (parent instanceof ListScope || isNested(parent));
  }

  private final class Hider extends ClauseShuttle {
    private final SqlValidatorScope scope;
    private final boolean grouped;
    private @Nullable SqlNode windowed;

    Hider(SqlValidatorScope scope, boolean grouped) {
      super(validator);
      this.scope = scope;
      this.grouped = grouped;
    }

    @Override
    SqlNode column(SqlIdentifier name) {
      SqlValidatorScope owner = grouped ? ownerOf(name) : null;
      return owner == null || owner == scope
          ? name
          : new OuterValue(validator.expand(name, scope), scope, null)
              .createCall(name.getParserPosition());
    }

    @Override
    public SqlNode visit(SqlCall call) {
      boolean aggregate = call.getOperator().isAggregator() || call.isA(AROUND_AGGREGATE);
      if (call.getKind() == SqlKind.OVER || call == windowed) {
        windowed =
            call.operandCount() > 0 && !call.getOperator().isAggregator() ? call.operand(0) : null;
        return super.visit(call);
      }
      SqlSelect outer = aggregate ? aggregatedBy(call) : null;
      if (outer == null) {
        return super.visit(call);
      }
      SqlNode qualified = validator.expand(call, validator.getWhereScope(outer));
      aggregates.computeIfAbsent(outer, key -> new ArrayList<>()).add(qualified);
      return new OuterValue(qualified, validator.getSelectScope(outer), outer)
          .createCall(call.getParserPosition());
    }

    /** An aggregate belongs to the innermost query that it takes a column from. */
    private @Nullable SqlSelect aggregatedBy(SqlCall call) {
      if (SqlUtil.containsCall(call, operand -> operand.isA(SqlKind.QUERY))) {
        return null;
      }
      List<@Nullable SqlValidatorScope> owners = new ArrayList<>();
      new ClauseShuttle(validator) {
        @Override
        SqlNode column(SqlIdentifier name) {
          owners.add(ownerOf(name));
          return name;
        }
      }.rewrite(call);
      SqlValidatorScope around = scope;
      while (around instanceof DelegatingScope nested && !owners.contains(around)) {
        around = nested.getParent();
        if (around instanceof AggregatingSelectScope groups
            && owners.contains(validator.getWhereScope(groups.getNode()))
            && validator.isAggregate(groups.getNode())) {
          return groups.getNode();
        }
      }
      return null;
    }

    /** Returns the FROM clause that has the column, or null if there is none. */
    private @Nullable SqlValidatorScope ownerOf(SqlIdentifier name) {
      if (name.isSimple()
          && (validator.makeNullaryCall(name) != null || owner(name.getSimple(), scope) == null)) {
        return null;
      }
      SqlValidatorScope.ResolvedImpl resolved = new SqlValidatorScope.ResolvedImpl();
      scope.resolve(
          scope.fullyQualify(name).prefix(),
          validator.getCatalogReader().nameMatcher(),
          false,
          resolved);
      return resolved.count() == 1 ? resolved.only().scope : null;
    }
  }
}
