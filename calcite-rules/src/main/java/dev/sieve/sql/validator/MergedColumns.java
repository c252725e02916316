package dev.sieve.sql.validator;

import static java.util.Objects.requireNonNull;
import static org.apache.calcite.util.Static.RESOURCE;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.rel.type.StructKind;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.AggregatingSelectScope;
import org.apache.calcite.sql.validate.DelegatingScope;
import org.apache.calcite.sql.validate.ListScope;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/**
 * Spells out USING and NATURAL joins.
 *
 * <p>The fault: Calcite joins on the first table that has the column, whatever an earlier outer
 * join has padded. It merges only two columns, and only in the select list and in GROUP BY.
 *
 * <pre>
 * SELECT k                            SELECT COALESCE(a.k, b.k) AS k
 * FROM a FULL JOIN b USING (k)        FROM a FULL JOIN b ON a.k = b.k
 *   JOIN c USING (k)         becomes    JOIN c ON COALESCE(a.k, b.k) = c.k
 * WHERE k > 0                         WHERE COALESCE(a.k, b.k) > 0
 * </pre>
 */
public final class MergedColumns {
  private static final Set<JoinType> MERGING =
      Set.of(JoinType.INNER, JoinType.LEFT, JoinType.RIGHT, JoinType.FULL);

  /** A key of more columns is a {@link MergedKey}. */
  private static final int MAX_SPELT_OUT = 2;

  private final SqlValidator validator;
  private final SqlNameMatcher names;

  /** The columns of each join that has been spelt out, in the order of {@code SELECT *}. */
  private final IdentityHashMap<SqlJoin, List<FromColumn>> joins = new IdentityHashMap<>();

  private final IdentityHashMap<SqlJoin, List<String>> usingNames = new IdentityHashMap<>();
  private final List<FromColumn> merged = new ArrayList<>();

  public MergedColumns(SqlValidator validator) {
    this.validator = validator;
    this.names = validator.getCatalogReader().nameMatcher();
  }

  /** The names that a join merged before it was spelt out, or null. */
  public @Nullable List<String> usingNames(SqlJoin join) {
    return usingNames.get(join);
  }

  /** Rewrites the condition of a join whose inputs have been validated. */
  public void rewrite(SqlJoin join) {
    SqlNode condition = join.getCondition();
    boolean using = join.getConditionType() == JoinConditionType.USING;
    if (condition != null && !using && !merged.isEmpty()) {
      join.setOperand(5, shuttle(validator.getJoinScope(join)).rewrite(condition));
    } else if (MERGING.contains(join.getJoinType())
        && (join.isNatural() ? condition == null : using)
        && isPlain(join)) {
      spellOut(join);
    }
  }

  /** Rewrites the clauses of a query whose FROM clause has been validated. */
  public void rewrite(SqlSelect select) {
    if (merged.isEmpty()) {
      return;
    }
    if (select.getFrom() instanceof SqlJoin from && isPlain(from)) {
      if (!validator.config().conformance().allowQualifyingCommonColumn()) {
        refuseQualified(select, from);
      }
      FromColumn.expandStars(select.getSelectList(), columns(from), validator);
    }
    ClauseShuttle shuttle = shuttle(validator.getWhereScope(select));
    shuttle.rewriteWhere(select);
    shuttle.rewriteAfterWhere(select, validator.config().conformance());
  }

  /** Does Calcite's own check, for the conformances that have it, before the names are replaced. */
  private void refuseQualified(SqlSelect select, SqlJoin from) {
    List<SqlValidatorNamespace> tables = leaves(from).stream().map(this::table).toList();
    List<SqlNode> items = new ArrayList<>(select.getSelectList());
    items.addAll(Objects.requireNonNullElse(select.getGroup(), SqlNodeList.EMPTY));
    for (SqlNode node :
        ParseTrees.nodes(new SqlNodeList(items, SqlParserPos.ZERO), n -> !n.isA(SqlKind.QUERY))) {
      if (node instanceof SqlIdentifier name && name.names.size() == 2) {
        int table =
            names.indexOf(
                leaves(from).stream().map(leaf -> SqlValidatorUtil.alias(leaf, 0)).toList(),
                name.names.get(0));
        if (table >= 0
            && find(
                    merged.stream().filter(c -> c.tables().contains(tables.get(table))).toList(),
                    name.names.get(1))
                != null) {
          throw validator.newValidationError(
              name, RESOURCE.disallowsQualifyingCommonColumn(name.toString()));
        }
      }
    }
  }

  private void spellOut(SqlJoin join) {
    SqlParserPos pos = join.getParserPosition();
    List<FromColumn> left = columns(join.getLeft());
    List<FromColumn> right = columns(join.getRight());
    // The parser puts "a, b JOIN c" together from the left, but the join is between b and c.
    List<FromColumn> nearest = afterLastComma(join.getLeft(), left);
    List<FromColumn> result = new ArrayList<>();
    SqlNode condition = null;
    for (SqlIdentifier name : commonNames(join, nearest, right)) {
      if (find(result, name.getSimple()) != null) {
        continue;
      }
      FromColumn first = require(find(nearest, name.getSimple()) == null ? left : nearest, name);
      FromColumn second = require(right, name);
      if (!SqlTypeUtil.isComparable(first.type(), second.type())) {
        throw validator.newValidationError(
            name,
            RESOURCE.naturalOrUsingColumnNotCompatible(
                name.getSimple(), first.type().toString(), second.type().toString()));
      }
      left.remove(first);
      right.remove(second);
      result.add(first.merge(second, join.getJoinType(), validator));
      SqlNode equal =
          SqlStdOperatorTable.EQUALS.createCall(
              pos, leftKey(first, join), second.at(pos, validator));
      condition =
          condition == null ? equal : SqlStdOperatorTable.AND.createCall(pos, condition, equal);
    }
    merged.addAll(result);
    usingNames.put(join, result.stream().map(FromColumn::name).toList());
    result.addAll(left);
    result.addAll(right);
    joins.put(join, result);
    join.setOperand(1, SqlLiteral.createBoolean(false, pos));
    join.setOperand(4, JoinConditionType.ON.symbol(pos));
    join.setOperand(5, condition == null ? SqlLiteral.createBoolean(true, pos) : condition);
  }

  private SqlNode leftKey(FromColumn column, SqlJoin join) {
    if (column.sources().size() <= MAX_SPELT_OUT) {
      return column.at(join.getParserPosition(), validator);
    }
    Map<List<String>, Integer> places = new HashMap<>();
    int place = 0;
    for (SqlNode leaf : leaves(join.getLeft())) {
      for (String field : table(leaf).getRowType().getFieldNames()) {
        places.put(List.of(requireNonNull(SqlValidatorUtil.alias(leaf)), field), place++);
      }
    }
    List<Integer> fields = column.sources().stream().map(places::get).toList();
    return new MergedKey(column, fields, validator).createCall(join.getParserPosition());
  }

  private List<SqlIdentifier> commonNames(
      SqlJoin join, List<FromColumn> left, List<FromColumn> right) {
    if (join.getCondition() instanceof SqlNodeList using) {
      return using.stream().map(SqlIdentifier.class::cast).toList();
    }
    return left.stream()
        .filter(column -> find(right, column.name()) != null)
        .map(column -> new SqlIdentifier(column.name(), join.isNaturalNode().getParserPosition()))
        .toList();
  }

  private List<FromColumn> afterLastComma(SqlNode from, List<FromColumn> columns) {
    SqlNode node = from;
    while (node instanceof SqlJoin join) {
      if (join.getJoinType() == JoinType.COMMA) {
        List<SqlValidatorNamespace> before =
            leaves(join.getLeft()).stream().map(this::table).toList();
        return columns.stream().filter(column -> !before.containsAll(column.tables())).toList();
      }
      node = join.getLeft();
    }
    return List.copyOf(columns);
  }

  private FromColumn require(List<FromColumn> columns, SqlIdentifier name) {
    FromColumn column = find(columns, name.getSimple());
    if (column == null) {
      throw validator.newValidationError(name, RESOURCE.columnNotFound(name.getSimple()));
    }
    if (names.frequency(Lists.transform(columns, FromColumn::name), column.name()) > 1) {
      throw validator.newValidationError(name, RESOURCE.columnInUsingNotUnique(name.getSimple()));
    }
    return column;
  }

  private @Nullable FromColumn find(List<FromColumn> columns, String name) {
    return columns.stream()
        .filter(column -> names.matches(column.name(), name))
        .findFirst()
        .orElse(null);
  }

  /** Returns a new list of the columns that {@code SELECT *} would take from a FROM item. */
  private List<FromColumn> columns(SqlNode from) {
    List<FromColumn> columns = new ArrayList<>();
    if (!(from instanceof SqlJoin join)) {
      String alias = requireNonNull(SqlValidatorUtil.alias(from));
      table(from)
          .getRowType()
          .getFieldList()
          .forEach(field -> columns.add(FromColumn.of(alias, table(from), field)));
    } else if (joins.containsKey(join)) {
      columns.addAll(joins.get(join));
    } else {
      columns.addAll(columns(join.getLeft()));
      columns.addAll(columns(join.getRight()));
    }
    return columns;
  }

  /** Whether all columns are known, and {@code *} takes each of them as it is. */
  private boolean isPlain(SqlNode from) {
    if (from instanceof SqlJoin join) {
      return (MERGING.contains(join.getJoinType()) || join.getCondition() == null)
          && isPlain(join.getLeft())
          && isPlain(join.getRight());
    }
    SqlValidatorNamespace table = validator.getNamespace(from);
    return table != null
        && SqlValidatorUtil.alias(from) != null
        && !table.getRowType().isDynamicStruct()
        && table.getRowType().getFieldList().stream()
            .noneMatch(
                field ->
                    field.getType().getStructKind() == StructKind.PEEK_FIELDS
                        || field.getType().getStructKind() == StructKind.PEEK_FIELDS_DEFAULT);
  }

  private static List<SqlNode> leaves(SqlNode from) {
    if (!(from instanceof SqlJoin join)) {
      return Lists.newArrayList(from);
    }
    List<SqlNode> leaves = leaves(join.getLeft());
    leaves.addAll(leaves(join.getRight()));
    return leaves;
  }

  private SqlValidatorNamespace table(SqlNode leaf) {
    return requireNonNull(validator.getNamespace(leaf));
  }

  /** Replaces a name that exactly the tables of a merged column have. */
  private ClauseShuttle shuttle(SqlValidatorScope scope) {
    return new ClauseShuttle(validator) {
      @Override
      SqlNode column(SqlIdentifier name) {
        ListScope from =
            name.isSimple() && find(merged, name.getSimple()) != null
                ? owner(name.getSimple(), scope)
                : null;
        if (from == null) {
          return name;
        }
        List<SqlValidatorNamespace> tables = tablesWith(name.getSimple(), from);
        FromColumn column =
            find(merged.stream().filter(c -> c.tables().equals(tables)).toList(), name.getSimple());
        if (column == null) {
          return name;
        }
        SqlNode value = column.at(name.getParserPosition(), validator);
        // A query that groups by the merged column no longer has the columns that it is made of.
        return value instanceof SqlCall
                && from != scope
                && from instanceof SelectScope outer
                && isAfterGrouping(scope, outer.getNode())
            ? new OuterValue(value, validator.getSelectScope(outer.getNode()), outer.getNode())
                .createCall(name.getParserPosition())
            : value;
      }
    };
  }

  private static boolean isAfterGrouping(SqlValidatorScope scope, SqlSelect outer) {
    return scope instanceof DelegatingScope nested
        && ((scope instanceof AggregatingSelectScope groups && groups.getNode() == outer)
            || isAfterGrouping(nested.getParent(), outer));
  }
}
