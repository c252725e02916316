package dev.sieve.remote;

import com.google.common.collect.ImmutableSet;
import dev.sieve.logical.Fallibility;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.OuterRow;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.Variables;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLambda;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Moves a predicate among one database's columns down to that database's part of a mixed plan,
 * where its sub-queries stay sub-queries and its comparisons follow the database's rules.
 *
 * <pre>
 * Filter(f.k IN (SELECT ... r.tiny))          Join
 *   Join                                 =&gt;     Filter(f.k IN (SELECT ... r.tiny))
 *     Scan(r.fact f)                              Scan(r.fact f)
 *     Scan(local)                               Scan(local)
 * </pre>
 *
 * <p>A predicate that is no whole conjunct of a filter becomes a further column of that part.
 */
final class PredicateSink extends RexShuttle {
  private final Databases databases;
  private final OuterRow ownRow;
  private RelNode input;

  private PredicateSink(Databases databases, RelNode rel) {
    this.databases = databases;
    this.ownRow = new OuterRow(Nodes.rex(rel), rel.getVariablesSet());
    this.input = rel.getInput(0);
  }

  /** Returns the same node if it has nothing to move. */
  static RelNode rewrite(RelNode rel, Databases databases) {
    if (rel instanceof LogicalFilter filter) {
      return new PredicateSink(databases, rel).filter(filter);
    }
    return rel instanceof LogicalProject project
        ? new PredicateSink(databases, rel).project(project)
        : rel;
  }

  private RelNode filter(Filter filter) {
    List<RexNode> rest = new ArrayList<>();
    for (RexNode conjunct : RelOptUtil.conjunctions(filter.getCondition())) {
      RelNode filtered = isMovable(conjunct, rest.isEmpty()) ? sink(input, conjunct, true) : null;
      if (filtered == null) {
        rest.add(conjunct.accept(this));
      } else if (Scalars.hasSubQuery(conjunct)) {
        input = filtered;
      } else {
        // Pushing filters will take it there.
        rest.add(conjunct);
      }
    }
    if (input == filter.getInput()) {
      return filter;
    }
    RelNode filtered = Nodes.filter(input, rest, ownRow.idsUsedBy(rest));
    return Nodes.project(
        filtered, Nodes.fields(filtered, 0, Nodes.width(filter)), filter.getRowType());
  }

  private RelNode project(Project project) {
    List<RexNode> columns = visitList(project.getProjects());
    return input == project.getInput()
        ? project
        : LogicalProject.create(
            input, project.getHints(), columns, project.getRowType(), ownRow.idsUsedBy(columns));
  }

  @Override
  public RexNode visitCall(RexCall call) {
    RexNode column =
        Portability.needsDatabase(call) || hasSubQueryOperand(call) ? asColumn(call) : null;
    return column != null ? column : super.visitCall(call);
  }

  @Override
  public RexNode visitSubQuery(RexSubQuery query) {
    RexNode column = asColumn(query);
    return column != null ? column : super.visitSubQuery(query);
  }

  @Override
  public RexNode visitLambda(RexLambda lambda) {
    return lambda;
  }

  private static boolean hasSubQueryOperand(RexCall call) {
    return call.isA(SqlKind.BINARY_COMPARISON) && Scalars.hasSubQuery(call);
  }

  private @Nullable RexNode asColumn(RexNode expression) {
    RelNode wider = isMovable(expression, false) ? sink(input, expression, false) : null;
    if (wider == null) {
      return null;
    }
    input = wider;
    return Scalars.fit(
        ownRow.rex(), Nodes.field(wider, Nodes.width(wider) - 1), expression.getType());
  }

  /** Whether an expression may be computed for rows that would not have reached it. */
  private boolean isMovable(RexNode expression, boolean unguarded) {
    if (Portability.isPortable(expression)
        || !Scalars.isPure(expression)
        || fields(expression).isEmpty()) {
      return false;
    } else if (!Variables.freeIn(List.of(expression)).stream().allMatch(ownRow::isUsedBy)) {
      return false;
    }
    return (unguarded && databases.of(input) != null)
        || (Fallibility.of(expression) != Fallibility.KNOWN
            && Scalars.subQueries(List.of(expression)).stream()
                .noneMatch(PredicateSink::mayHaveTooManyRows));
  }

  private static boolean mayHaveTooManyRows(RexSubQuery query) {
    RelNode top = query.rel;
    while (top instanceof Project || top instanceof Filter) {
      top = top.getInput(0);
    }
    boolean single =
        (top instanceof Aggregate total && total.getGroupCount() == 0 && Aggregate.isSimple(total))
            || (top instanceof Sort sort
                && sort.fetch instanceof RexLiteral fetch
                && RexLiteral.longValue(fetch) <= 1);
    return query.isA(SqlKind.SCALAR_QUERY) && !single && !Variables.freeIn(query.rel).isEmpty();
  }

  private ImmutableBitSet fields(RexNode expression) {
    return Scalars.inputs(expression).union(ownRow.fieldsUsedBy(expression));
  }

  private @Nullable RelNode sink(RelNode rel, RexNode expression, boolean asFilter) {
    return new Descent(expression, fields(expression).asList(), asFilter).into(rel, field -> field);
  }

  /** One expression on its way down. Each method returns null if it reaches no database. */
  private final class Descent {
    private final RexNode expression;
    private final List<Integer> fields;
    private final boolean asFilter;

    Descent(RexNode expression, List<Integer> fields, boolean asFilter) {
      this.expression = expression;
      this.fields = fields;
      this.asFilter = asFilter;
    }

    /**
     * The node filtered by the expression, or with it as a last column.
     *
     * @param place where the node has each field that the expression reads
     */
    @Nullable RelNode into(RelNode rel, IntUnaryOperator place) {
      RelNode deeper = null;
      if (rel instanceof LogicalFilter) {
        RelNode below = into(rel.getInput(0), place);
        deeper = below == null ? null : rel.copy(rel.getTraitSet(), List.of(below));
      } else if (rel instanceof LogicalProject project && !project.containsOver()) {
        deeper = through(project, place);
      } else if (rel instanceof LogicalJoin join
          && join.getVariablesSet().isEmpty()
          && join.getJoinType().projectsRight()) {
        deeper = through(join, place);
      }
      return deeper != null || databases.of(rel) == null ? deeper : onTop(rel, place);
    }

    private @Nullable RelNode through(Project project, IntUnaryOperator place) {
      IntUnaryOperator source =
          field ->
              project.getProjects().get(place.applyAsInt(field)) instanceof RexInputRef ref
                  ? ref.getIndex()
                  : -1;
      RelNode below =
          fields.stream().anyMatch(field -> source.applyAsInt(field) < 0)
              ? null
              : into(project.getInput(), source);
      if (below == null || asFilter) {
        return below == null ? null : project.copy(project.getTraitSet(), List.of(below));
      }
      List<@Nullable String> names = new ArrayList<>(project.getRowType().getFieldNames());
      names.add(null);
      return LogicalProject.create(
          below,
          project.getHints(),
          Scalars.concat(project.getProjects(), Nodes.lastFields(below, 1)),
          names,
          project.getVariablesSet());
    }

    private @Nullable RelNode through(Join join, IntUnaryOperator place) {
      int width = Nodes.width(join.getLeft());
      RelNode left = join.getLeft();
      RelNode right = join.getRight();
      if (fields.stream().allMatch(field -> place.applyAsInt(field) < width)) {
        left = join.getJoinType().generatesNullsOnLeft() ? null : into(left, place);
      } else {
        boolean onRight = fields.stream().allMatch(field -> place.applyAsInt(field) >= width);
        right =
            !onRight || join.getJoinType().generatesNullsOnRight()
                ? null
                : into(right, field -> place.applyAsInt(field) - width);
      }
      if (left == null || right == null) {
        return null;
      }
      int added = Nodes.width(left) - width;
      RelNode joined =
          join.copy(
              join.getTraitSet(),
              RexUtil.shift(join.getCondition(), width, added),
              left,
              right,
              join.getJoinType(),
              join.isSemiJoinDone());
      if (added == 0) {
        return joined;
      }
      List<RexNode> columns = Nodes.fields(joined);
      columns.add(columns.remove(width));
      return Nodes.project(joined, columns);
    }

    private @Nullable RelNode onTop(RelNode rel, IntUnaryOperator place) {
      OuterRow row = OuterRow.of(rel.getCluster(), Set.of());
      List<RexNode> accesses = row.accesses(rel);
      RexNode moved =
          ownRow
              .replace(expression, field -> accesses.get(place.applyAsInt(field)))
              .accept(
                  new RexShuttle() {
                    @Override
                    public RexNode visitInputRef(RexInputRef ref) {
                      return Scalars.fit(
                          row.rex(),
                          Nodes.field(rel, place.applyAsInt(ref.getIndex())),
                          ref.getType());
                    }
                  });
      ImmutableSet<CorrelationId> ids = row.idsUsedBy(List.of(moved));
      RelNode result =
          asFilter
              ? Nodes.filter(rel, List.of(moved), ids)
              : LogicalProject.create(
                  rel,
                  List.of(),
                  Scalars.concat(Nodes.fields(rel), List.of(moved)),
                  (List<String>) null,
                  ids);
      return databases.sendable(result) == null ? null : result;
    }
  }
}
