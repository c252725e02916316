package dev.sieve.sql.validator;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.DelegatingScope;
import org.apache.calcite.sql.validate.ListScope;
import org.apache.calcite.sql.validate.SqlConformance;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Rewrites the expressions of one query, and leaves those of its sub-queries to their own turn. */
abstract class ClauseShuttle extends SqlShuttle {
  private static final Set<SqlKind> OPAQUE =
      Set.of(SqlKind.SCALAR_QUERY, SqlKind.LAMBDA, SqlKind.NEXT_VALUE, SqlKind.CURRENT_VALUE);

  private final SqlNameMatcher names;

  /** The select list, while a clause that may refer to its aliases is rewritten. */
  private List<SqlNode> aliased = List.of();

  ClauseShuttle(SqlValidator validator) {
    this.names = validator.getCatalogReader().nameMatcher();
  }

  /** Returns what stands for a column, which may be the same name. */
  abstract SqlNode column(SqlIdentifier name);

  final SqlNode rewrite(SqlNode expression) {
    return requireNonNull(expression.accept(this));
  }

  /** Rewrites the clauses that read the rows before they are grouped. */
  final void rewriteWhere(SqlSelect select) {
    SqlNode where = select.getWhere();
    if (where != null) {
      select.setWhere(rewrite(where));
    }
  }

  /** Rewrites all other clauses, in place, because the validator already holds their lists. */
  final void rewriteAfterWhere(SqlSelect select, SqlConformance conformance) {
    SqlNodeList items = select.getSelectList();
    List<SqlNode> renamed = items.stream().filter(item -> item.getKind() == SqlKind.AS).toList();
    rewriteAll(select.getGroup());
    rewriteAll(select.getWindowList());
    aliased = conformance.isHavingAlias() ? renamed : List.of();
    SqlNode having = select.getHaving();
    if (having != null) {
      select.setHaving(rewrite(having));
    }
    aliased = renamed;
    SqlNode qualify = select.getQualify();
    if (qualify != null) {
      select.setQualify(rewrite(qualify));
    }
    aliased = conformance.isSortByAlias() ? items : List.of();
    rewriteAll(select.getOrderList());
    aliased = List.of();
    for (int i = 0; i < items.size(); i++) {
      SqlNode item = items.get(i);
      SqlNode rewritten = rewrite(item);
      if (rewritten != item && item instanceof SqlIdentifier name) {
        rewritten = SqlValidatorUtil.addAlias(rewritten, Util.last(name.names));
      }
      items.set(i, rewritten);
    }
  }

  private void rewriteAll(@Nullable SqlNodeList list) {
    for (int i = 0; list != null && i < list.size(); i++) {
      list.set(i, rewrite(list.get(i)));
    }
  }

  @Override
  public final SqlNode visit(SqlIdentifier name) {
    boolean alias =
        name.isSimple()
            && aliased.stream()
                .map(SqlValidatorUtil::alias)
                .anyMatch(other -> other != null && names.matches(other, name.getSimple()));
    return alias || name.isStar() ? name : column(name);
  }

  @Override
  public SqlNode visit(SqlCall call) {
    if (call.isA(SqlKind.QUERY) || call.isA(OPAQUE)) {
      return call;
    }
    CallCopyingArgHandler operands = new CallCopyingArgHandler(call, false);
    call.getOperator().acceptCall(this, call, true, operands);
    return operands.result();
  }

  /** Returns the innermost FROM clause that has a column of this name, or null. */
  static @Nullable ListScope owner(String column, SqlValidatorScope innermost) {
    SqlValidatorScope scope = innermost;
    while (scope instanceof DelegatingScope nested) {
      if (scope instanceof ListScope from && !tablesWith(column, from).isEmpty()) {
        return from;
      }
      scope = nested.getParent();
    }
    return null;
  }

  /** Returns the tables of a FROM clause that have a column of this name, or may have. */
  static List<SqlValidatorNamespace> tablesWith(String column, ListScope from) {
    SqlNameMatcher names = from.getValidator().getCatalogReader().nameMatcher();
    return from.getChildren().stream()
        .filter(
            table ->
                table.getRowType().isDynamicStruct()
                    || names.indexOf(table.getRowType().getFieldNames(), column) >= 0)
        .toList();
  }
}
