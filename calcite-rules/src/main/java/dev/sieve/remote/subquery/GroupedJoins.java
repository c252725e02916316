package dev.sieve.remote.subquery;

import com.google.common.collect.ImmutableSet;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.OuterComparison;
import dev.sieve.logical.OuterRow;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.Variables;
import dev.sieve.logical.context.Orders;
import dev.sieve.logical.context.Plans;
import dev.sieve.remote.operator.AtMostOne;
import dev.sieve.remote.text.RemoteDialect;
import dev.sieve.scalar.Fallibility;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Turns the {@link PerRowSubQueries} that are correlated by equalities alone into outer joins to a
 * grouping, which every database can hash or index. Calcite's own expansion joins on IS NOT
 * DISTINCT FROM, which PostgreSQL runs as a nested loop.
 *
 * <pre>
 * Project((SELECT COUNT(*) FROM p WHERE p.k = o.id))        Project(COALESCE(n, 0))
 *   Scan(o)                                            =&gt;     LeftJoin(o.id = k)
 *                                                               Scan(o)
 *                                                               Aggregate(k, n = COUNT(*)), Scan(p)
 * </pre>
 */
public final class GroupedJoins extends RexShuttle {
  private final RelNode owner;
  private final RemoteDialect dialect;
  private final RexBuilder rex;
  private final OuterRow outer;

  /** The owner's input, with the joins that have been added. */
  private RelNode input;

  private GroupedJoins(RelNode owner, RemoteDialect dialect) {
    this.owner = owner;
    this.dialect = dialect;
    this.rex = Nodes.rex(owner);
    this.outer = new OuterRow(rex, owner.getVariablesSet());
    this.input = owner.getInput(0);
  }

  public static RelNode rewrite(RelNode tree, RemoteDialect dialect) {
    UnaryOperator<RelNode> below = rel -> rewrite(rel, dialect);
    RelNode rel = Nodes.mapSubQueries(Plans.mapInputs(tree, below), below);
    if (!(rel instanceof LogicalFilter || rel instanceof LogicalProject)
        || Orders.isOrdered(rel.getInput(0))) {
      return rel;
    }
    GroupedJoins joins = new GroupedJoins(rel, dialect);
    List<RexNode> expressions = joins.visitList(Nodes.expressions(rel));
    ImmutableSet<CorrelationId> ids = joins.outer.idsUsedBy(expressions);
    if (joins.input == rel.getInput(0)) {
      return rel;
    } else if (rel instanceof Project) {
      return LogicalProject.create(joins.input, List.of(), expressions, rel.getRowType(), ids);
    }
    RelNode filtered = Nodes.filter(joins.input, expressions, ids);
    return Nodes.project(filtered, Nodes.fields(filtered, 0, Nodes.width(rel)), rel.getRowType());
  }

  @Override
  public RexNode visitSubQuery(RexSubQuery query) {
    RexNode joined = PerRowSubQueries.isOne(query, owner, dialect) ? join(query) : null;
    return joined == null ? query : Scalars.fit(rex, joined, query.getType());
  }

  /** Returns null if the sub-query has another form. */
  private @Nullable RexNode join(RexSubQuery query) {
    RelNode rel = query.rel;
    List<RexNode> columns = Nodes.fields(rel);
    if (rel instanceof Project top && top.getInput() instanceof Aggregate) {
      columns = top.getProjects();
      rel = top.getInput();
    }
    if (rel instanceof Aggregate total && total.getGroupCount() == 0 && Aggregate.isSimple(total)) {
      return query.isA(SqlKind.EXISTS) ? null : ofTotal(query, total, columns);
    } else if (query.isA(SqlKind.EXISTS)) {
      return rows(query.rel, List.of(Nodes.call(SqlStdOperatorTable.COUNT, query.rel, 0)))
          ? rex.makeCall(SqlStdOperatorTable.IS_NOT_NULL, last(1))
          : null;
    } else if (!query.isA(SqlKind.SCALAR_QUERY)) {
      return null;
    }
    // Several rows are an error only for a key that an outer row has.
    AggregateCall value = Nodes.call(SqlStdOperatorTable.MIN, query.rel, 0, 0);
    return rows(query.rel, List.of(value, Nodes.call(SqlStdOperatorTable.COUNT, query.rel, 0)))
        ? Scalars.onlyIf(rex, rex.makeCall(AtMostOne.INSTANCE, last(1)), last(2))
        : null;
  }

  /** A total of no rows has counts of zero, and NULL for the other functions. */
  private @Nullable RexNode ofTotal(RexSubQuery query, Aggregate total, List<RexNode> columns) {
    List<AggregateCall> calls = total.getAggCallList();
    boolean compared = query.isA(SqlKind.IN) && query.operands.size() == 1;
    if (!(compared || query.isA(SqlKind.SCALAR_QUERY))
        || !columns.stream()
            .allMatch(
                column ->
                    Scalars.isDeterministic(column)
                        && !outer.isUsedBy(column)
                        && !Scalars.hasSubQuery(column))
        || !calls.stream()
            .allMatch(
                call -> call.getType().isNullable() || call.getAggregation().kind == SqlKind.COUNT)
        || !rows(total.getInput(), calls)) {
      return null;
    }
    List<RexNode> results = new ArrayList<>();
    for (AggregateCall call : calls) {
      RexNode result = last(calls.size() - results.size());
      results.add(
          call.getAggregation().kind == SqlKind.COUNT
              ? rex.makeCall(
                  SqlStdOperatorTable.COALESCE, result, rex.makeZeroLiteral(call.getType()))
              : result);
    }
    RexNode value = Scalars.substitute(rex, columns.get(0), results);
    return compared
        ? rex.makeCall(SqlStdOperatorTable.EQUALS, query.operands.get(0), value)
        : value;
  }

  /** Joins the rows of a tree, grouped by its correlated keys, if it has the form for that. */
  private boolean rows(RelNode rel, List<AggregateCall> calls) {
    Project project = rel instanceof Project plain ? plain : null;
    if (!((project == null ? rel : project.getInput()) instanceof Filter filter)) {
      return false;
    }
    List<RexNode> columns =
        new ArrayList<>(project == null ? Nodes.fields(filter) : project.getProjects());
    int width = columns.size();
    List<RexNode> outerKeys = new ArrayList<>();
    List<RexNode> rest = new ArrayList<>();
    for (RexNode term : RelOptUtil.conjunctions(filter.getCondition())) {
      OuterComparison comparison =
          term.isA(SqlKind.EQUALS) ? OuterComparison.of(term, outer) : null;
      if (comparison == null) {
        rest.add(term);
      } else {
        columns.add(comparison.inner());
        outerKeys.add(outer.replace(comparison.outer(), field -> Nodes.field(input, field)));
      }
    }
    RelNode filtered =
        Nodes.filter(filter.getInput(), rest, ImmutableSet.copyOf(filter.getVariablesSet()));
    RelNode keyed =
        LogicalProject.create(
            filtered, List.of(), columns, (List<String>) null, rel.getVariablesSet());
    // The join also reads the rows that no outer row asks for.
    if (outerKeys.isEmpty()
        || !Variables.freeIn(keyed).isEmpty()
        || !Variables.freeIn(outerKeys).isEmpty()
        || !Scalars.concat(Scalars.concat(columns, rest), outerKeys).stream()
            .allMatch(
                term ->
                    Scalars.isDeterministic(term)
                        && Fallibility.of(term) != Fallibility.KNOWN
                        && !Scalars.hasSubQuery(term))) {
      return false;
    }
    ImmutableBitSet keys = ImmutableBitSet.range(width, columns.size());
    RelNode groups =
        LogicalAggregate.create(
            keyed,
            List.of(),
            keys,
            null,
            calls.stream()
                .map(call -> call.adaptTo(keyed, call.getArgList(), call.filterArg, true, false))
                .toList());
    List<RexNode> conditions = new ArrayList<>();
    for (RexNode key : outerKeys) {
      RexNode column = RexUtil.shift(Nodes.field(groups, conditions.size()), Nodes.width(input));
      conditions.add(rex.makeCall(SqlStdOperatorTable.EQUALS, column, key));
    }
    input =
        LogicalJoin.create(
            input, groups, List.of(), Scalars.and(rex, conditions), Set.of(), JoinRelType.LEFT);
    return true;
  }

  /** A column of the join that was added last, counted from its end. */
  private RexNode last(int place) {
    return Nodes.field(input, Nodes.width(input) - place);
  }
}
