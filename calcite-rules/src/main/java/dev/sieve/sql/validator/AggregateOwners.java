package dev.sieve.sql.validator;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.FluentIterable;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDelete;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlInsert;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlMerge;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUpdate;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Finds out which queries aggregate, before Calcite decides that by where the aggregates stand.
 *
 * <p>The fault: an aggregate of outer columns alone belongs to the outer query, so {@code SELECT
 * (SELECT SUM(o.x) FROM i) FROM o} has one row, and its sub-query as many as {@code i}. Calcite
 * fixes the kind of each query before it can resolve a name. So where a statement may have such an
 * aggregate, the names are first resolved in a copy of it.
 */
public final class AggregateOwners {
  private final Supplier<SqlValidator> validators;
  private final Set<SqlNode> assigned = Sets.newIdentityHashSet();
  private final Set<SqlNode> ungrouped = Sets.newIdentityHashSet();

  /**
   * Creates one for a statement.
   *
   * @param validators makes a validator that has seen no statement
   */
  public AggregateOwners(Supplier<SqlValidator> validators) {
    this.validators = validators;
  }

  /**
   * If this is the copy of a statement, which has been rewritten already, takes over what is known
   * of it.
   */
  public boolean adopt(@Nullable SqlNode statement) {
    if (statement instanceof Copy copy) {
      ungrouped.addAll(copy.ungrouped);
    }
    return statement instanceof Copy;
  }

  /** Whether all aggregates of a query without GROUP BY or HAVING belong to queries around it. */
  public boolean hasNoneOfItsOwn(SqlSelect select) {
    return ungrouped.contains(select);
  }

  /** Gives {@code GROUP BY ()} to each query whose only aggregates stand in its sub-queries. */
  public void assign(SqlNode statement) {
    SqlNode query = queryOf(statement);
    if (query == null || selects(query).stream().noneMatch(AggregateOwners::mayOwnOthers)) {
      return;
    }
    // A name in a derived table resolves only once that table's own aggregates have been assigned.
    for (int known = -1; known < assigned.size(); ) {
      known = assigned.size();
      resolve(query);
    }
  }

  private void resolve(SqlNode query) {
    IdentityHashMap<SqlNode, SqlNode> originals = new IdentityHashMap<>();
    SqlNode copy = ParseTrees.copy(query, originals);
    List<SqlSelect> known =
        selects(copy).stream().filter(select -> ungrouped.contains(originals.get(select))).toList();
    try {
      validators
          .get()
          .validate(new Copy(copy, known, validator -> assign(copy, originals, validator)));
    } catch (Util.FoundOne | CalciteException done) {
      Util.swallow(done, null); // The statement's own validation reports what is wrong with it.
    }
  }

  private void assign(SqlNode copy, Map<SqlNode, SqlNode> originals, SqlValidator validator) {
    Set<SqlNode> borrowed = Sets.newIdentityHashSet();
    for (SqlSelect owner : selects(copy)) {
      for (SqlSelect inner : subQueries(owner)) {
        for (SqlCall call : aggregates(inner.getOperandList())) {
          if (belongsTo(owner, inner, call, validator)) {
            borrowed.add(call);
            assigned.add(requireNonNull(originals.get(call)));
            if (!isGrouped(owner)) {
              ((SqlSelect) requireNonNull(originals.get(owner)))
                  .setGroupBy(SqlNodeList.of(new SqlNodeList(SqlParserPos.ZERO)));
            }
            if (!isGrouped(inner) && borrowed.containsAll(aggregates(inner.getSelectList()))) {
              ungrouped.add(requireNonNull(originals.get(inner)));
            }
          }
        }
      }
    }
  }

  private static boolean belongsTo(
      SqlSelect owner, SqlSelect inner, SqlCall call, SqlValidator validator) {
    try {
      return mayBeOuter(call, inner)
          && ColumnOwners.innermost(call, validator.getWhereScope(inner))
              == validator.getWhereScope(owner);
    } catch (CalciteException | UnsupportedOperationException unresolved) {
      return false;
    }
  }

  private static @Nullable SqlNode queryOf(SqlNode statement) {
    if (statement instanceof SqlInsert insert) {
      return insert.getSource();
    } else if (statement instanceof SqlUpdate update) {
      return update.getSourceSelect();
    } else if (statement instanceof SqlDelete delete) {
      return delete.getSourceSelect();
    } else if (statement instanceof SqlMerge merge) {
      return merge.getSourceSelect();
    }
    return statement.isA(SqlKind.QUERY) ? statement : null;
  }

  private static boolean mayOwnOthers(SqlSelect owner) {
    return subQueries(owner).stream()
        .anyMatch(
            inner ->
                aggregates(inner.getOperandList()).stream()
                    .anyMatch(call -> mayBeOuter(call, inner)));
  }

  /** Whether an aggregate has columns, and names no table of the query that it stands in. */
  private static boolean mayBeOuter(SqlCall call, SqlSelect inner) {
    List<String> tables = inner.getFrom() == null ? List.of() : ParseTrees.aliases(inner.getFrom());
    List<SqlIdentifier> columns =
        FluentIterable.from(ParseTrees.nodes(call, node -> true))
            .filter(SqlIdentifier.class)
            .filter(name -> !name.isStar())
            .toList();
    return !columns.isEmpty()
        && columns.stream()
            .noneMatch(name -> !name.isSimple() && tables.contains(name.names.get(0)));
  }

  private static boolean isGrouped(SqlSelect select) {
    return select.getGroup() != null || select.getHaving() != null;
  }

  /** The queries at any depth in the clauses that may hold an aggregate. */
  static List<SqlSelect> subQueries(SqlSelect select) {
    return Stream.of(
            select.getSelectList(), select.getHaving(), select.getQualify(), select.getOrderList())
        .filter(Objects::nonNull)
        .flatMap(clause -> selects(clause).stream())
        .toList();
  }

  private static List<SqlSelect> selects(SqlNode root) {
    return FluentIterable.from(ParseTrees.nodes(root, node -> true))
        .filter(SqlSelect.class)
        .toList();
  }

  /** The aggregates in some clauses, less window functions and those of other queries. */
  private static List<SqlCall> aggregates(List<SqlNode> clauses) {
    List<SqlCall> calls = new ArrayList<>();
    Set<SqlNode> parts = Sets.newIdentityHashSet();
    for (SqlNode clause : Iterables.filter(clauses, SqlNode.class)) {
      for (SqlCall call :
          Iterables.filter(
              ParseTrees.nodes(clause, node -> !node.isA(SqlKind.QUERY)), SqlCall.class)) {
        if (ColumnOwners.isAggregate(call) && !parts.contains(call)) {
          calls.add(call);
        }
        if (call.getKind() == SqlKind.OVER || call.isA(ColumnOwners.AROUND_AGGREGATE)) {
          parts.add(call.operand(0));
        }
      }
    }
    return calls;
  }

  /** A query over the copy, whose validation ends once the scopes of its names are registered. */
  private static final class Copy extends SqlSelect {
    private final List<SqlSelect> ungrouped;
    private final Consumer<SqlValidator> action;

    Copy(SqlNode query, List<SqlSelect> ungrouped, Consumer<SqlValidator> action) {
      super(
          SqlParserPos.ZERO,
          null,
          SqlNodeList.of(SqlIdentifier.star(SqlParserPos.ZERO)),
          query,
          null,
          null,
          null,
          null,
          null,
          null,
          null,
          null,
          null);
      this.ungrouped = ungrouped;
      this.action = action;
    }

    @Override
    public void validate(SqlValidator validator, SqlValidatorScope scope) {
      action.accept(validator);
      throw Util.FoundOne.NULL;
    }
  }
}
