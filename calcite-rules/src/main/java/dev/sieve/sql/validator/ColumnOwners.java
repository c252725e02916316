package dev.sieve.sql.validator;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.validate.DelegatingScope;
import org.apache.calcite.sql.validate.ListScope;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.jspecify.annotations.Nullable;

/** Finds the FROM clause that a column, or an aggregate, belongs to. */
final class ColumnOwners {
  /** The clauses that are part of the function in their first operand. */
  static final Set<SqlKind> AROUND_AGGREGATE =
      Set.of(
          SqlKind.FILTER,
          SqlKind.WITHIN_GROUP,
          SqlKind.WITHIN_DISTINCT,
          SqlKind.IGNORE_NULLS,
          SqlKind.RESPECT_NULLS);

  /** Their names, like those of merged columns, resolve only while they are validated. */
  private static final Set<SqlKind> UNRESOLVED =
      Set.of(SqlKind.VALUES, SqlKind.UNNEST, SqlKind.COLLECTION_TABLE);

  private ColumnOwners() {}

  static boolean isAggregate(SqlCall call) {
    return call.getOperator().isAggregator() || call.isA(AROUND_AGGREGATE);
  }

  /** Returns the FROM clause that has the column, or null if there is none. */
  static @Nullable SqlValidatorScope of(SqlIdentifier name, SqlValidatorScope scope) {
    SqlValidator validator = scope.getValidator();
    if (name.isSimple() && validator.makeNullaryCall(name) != null) {
      return null;
    }
    ListScope from = name.isSimple() ? ClauseShuttle.owner(name.getSimple(), scope) : null;
    if (name.isSimple() && (from == null || from instanceof SelectScope)) {
      return from;
    }
    SqlValidatorScope.ResolvedImpl resolved = new SqlValidatorScope.ResolvedImpl();
    scope.resolve(
        scope.fullyQualify(name).prefix(),
        validator.getCatalogReader().nameMatcher(),
        false,
        resolved);
    return resolved.count() == 1 ? resolved.only().scope : null;
  }

  /** An aggregate belongs to the innermost query that it takes a column from, if there is one. */
  static @Nullable SqlValidatorScope innermost(SqlCall aggregate, SqlValidatorScope scope) {
    List<@Nullable SqlValidatorScope> owners = new ArrayList<>();
    noting(owners, scope).rewrite(aggregate);
    SqlValidator validator = scope.getValidator();
    for (SqlNode node : ParseTrees.nodes(aggregate, node -> true)) {
      if (owners.contains(scope)) {
        return scope;
      } else if (node instanceof SqlSelect select) {
        ClauseShuttle inner = noting(owners, validator.getWhereScope(select));
        inner.rewriteWhere(select);
        inner.rewriteAfterWhere(select, validator.config().conformance());
      } else if (node instanceof SqlJoin join && join.getConditionType() == JoinConditionType.ON) {
        noting(owners, validator.getJoinScope(join)).rewrite(requireNonNull(join.getCondition()));
      } else if ((node instanceof SqlJoin join && (join.isNatural() || join.getCondition() != null))
          || node.isA(UNRESOLVED)) {
        return null;
      }
    }
    for (SqlValidatorScope around = scope;
        around instanceof DelegatingScope nested;
        around = nested.getParent()) {
      SqlValidatorScope from = fromClause(around);
      if (owners.contains(from)) {
        return from;
      }
    }
    return null;
  }

  /**
   * A LATERAL sees its neighbours in a scope of its own, but their columns resolve to the query's.
   */
  private static SqlValidatorScope fromClause(SqlValidatorScope scope) {
    return scope instanceof ListScope && scope.getNode() instanceof SqlSelect select
        ? scope.getValidator().getWhereScope(select)
        : scope;
  }

  private static ClauseShuttle noting(
      List<@Nullable SqlValidatorScope> owners, SqlValidatorScope scope) {
    return new ClauseShuttle(scope.getValidator()) {
      @Override
      SqlNode column(SqlIdentifier name) {
        owners.add(of(name, scope));
        return name;
      }
    };
  }
}
