package dev.sieve.remote;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.OuterRow;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.Variables;
import dev.sieve.remote.sql.StatementWriter;
import dev.sieve.scalar.Fallibility;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLambda;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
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
        || !Scalars.isDeterministic(expression)
        || fields(expression).isEmpty()) {
      return false;
    } else if (!Variables.freeIn(List.of(expression)).stream().allMatch(ownRow::isUsedBy)) {
      return false;
    }
    return (unguarded && databases.of(input) != null)
        || ((Fallibility.of(expression) != Fallibility.KNOWN
                || StatementWriter.onlyDatabaseRuns(expression))
            && Scalars.subQueries(List.of(expression)).stream()
                .noneMatch(PredicateSink::mayHaveTooManyRows));
  }

  private static boolean mayHaveTooManyRows(RexSubQuery query) {
    return query.isA(SqlKind.SCALAR_QUERY)
        && !StatementWriter.hasOneRowAtMost(query.rel)
        && !Variables.freeIn(query.rel).isEmpty();
  }

  private ImmutableBitSet fields(RexNode expression) {
    return Scalars.inputs(expression).union(ownRow.fieldsUsedBy(expression));
  }

  private @Nullable RelNode sink(RelNode rel, RexNode expression, boolean asFilter) {
    return new PredicateDescent(
            databases, ownRow, expression, fields(expression).asList(), asFilter)
        .into(rel, field -> field);
  }
}
