package dev.sieve.optimizer.unnest;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.sieve.SieveConfig;
import dev.sieve.logical.JoinParts;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.OuterRow;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.Variables;
import dev.sieve.logical.context.Plans;
import dev.sieve.optimizer.unnest.decorrelate.BranchConditions;
import dev.sieve.optimizer.unnest.decorrelate.CorrelatedSelect;
import dev.sieve.optimizer.unnest.decorrelate.DependentJoin;
import dev.sieve.remote.Adapters;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/** Walks a tree, and replaces every sub-query and every LATERAL in it by joins. */
record Unnester(SieveConfig config, Set<CorrelationId> enclosing) {
  /** Thrown for a tree whose correlation variables do not fit the nodes that set them. */
  static final class UnboundVariable extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  RelNode rewrite(RelNode rel) {
    if (!Nodes.any(rel, Unnester::isDependent)) {
      return rel;
    }
    RelNode delegated = Adapters.expandIfPushable(rel);
    if (delegated != null) {
      return delegated;
    }
    RelNode moved =
        rel instanceof Sort sort
            ? OuterRowFilters.sink(sort)
            : rel instanceof Filter filter ? OuterRowFilters.sink(filter, outerRow(filter)) : null;
    if (moved != null) {
      return rewrite(moved);
    } else if (!isDependent(rel)) {
      return Plans.mapInputs(rel, this::rewrite);
    } else if (rel instanceof Filter filter) {
      return filter(filter);
    } else if (rel instanceof Project project) {
      return project(project);
    } else if (rel instanceof Correlate correlate) {
      return correlate(correlate);
    } else if (rel instanceof LogicalJoin join) {
      List<RexNode> pair = JoinParts.pairFields(join.getLeft(), join.getRight());
      OuterRow outer = outerRow(join, RexUtil.types(pair));
      return rewrite(new OnClause(requireNonNull(JoinParts.of(join)), outer).withoutSubQueries());
    }
    return Plans.mapInputs(rel, this::rewrite);
  }

  static boolean isDependent(RelNode rel) {
    return rel instanceof Correlate || !Scalars.subQueries(Nodes.expressions(rel)).isEmpty();
  }

  /**
   * Plain conditions go first, so that they still reach the joins and the scans beneath.
   * Uncorrelated predicates are cheap probes, and come next. A condition that can fail stays behind
   * all that are written before it.
   */
  private RelNode filter(Filter filter) {
    OuterRow outer = outerRow(filter);
    RelNode moved = new EarlyPredicates(filter, outer).move();
    if (moved != null) {
      return rewrite(moved);
    }
    List<RexNode> plain = new ArrayList<>();
    List<RexNode> uncorrelated = new ArrayList<>();
    List<RexNode> correlated = new ArrayList<>();
    List<RexNode> others = new ArrayList<>();
    for (RexNode condition : RelOptUtil.conjunctions(filter.getCondition())) {
      boolean first = uncorrelated.isEmpty() && correlated.isEmpty() && others.isEmpty();
      boolean mayGoAhead = first || !OuterRowFilters.mayFail(condition);
      if (mayGoAhead && !Scalars.hasSubQuery(condition) && !outer.isUsedBy(condition)) {
        plain.add(condition);
      } else if (mayGoAhead && SubQueryPredicate.of(condition) != null) {
        (outer.isUsedBy(condition) ? correlated : uncorrelated).add(condition);
      } else {
        others.add(condition);
      }
    }
    Expansion expansion = expansion(Nodes.filter(rewrite(filter.getInput()), plain), outer);
    Iterables.concat(uncorrelated, correlated, others).forEach(expansion::filter);
    return Nodes.project(expansion.rows(), Nodes.fields(filter), filter.getRowType());
  }

  private RelNode project(Project project) {
    Expansion expansion = expansion(rewrite(project.getInput()), outerRow(project));
    List<RexNode> columns = project.getProjects().stream().map(expansion::expand).toList();
    return Nodes.project(expansion.rows(), columns, project.getRowType());
  }

  private RelNode correlate(Correlate correlate) {
    OuterRow outer = OuterRow.of(correlate.getCluster(), correlate.getVariablesSet());
    RelNode left = rewrite(correlate.getLeft());
    RelNode right = inside(outer).rewrite(correlate.getRight());
    if (correlate.getJoinType() == JoinRelType.LEFT_MARK
        || !outer.matches(
            Variables.freeIn(right), RelOptUtil.getFieldTypeList(left.getRowType()))) {
      throw new UnboundVariable();
    }
    DependentJoin join = new DependentJoin(left, outer, BranchConditions.none(outer.rex()), config);
    if (!correlate.getJoinType().projectsRight()) {
      return join.exists(correlate.getJoinType(), right, List.of());
    }
    CorrelatedSelect total = outer.isUsedBy(right) ? SubQueryShapes.overTotal(right) : null;
    DependentJoin.Joined joined =
        total == null
            ? join.pairs(correlate.getJoinType(), right)
            : join.lateralTotal(correlate.getJoinType(), total);
    return Nodes.project(
        joined.rel(), Scalars.concat(Nodes.fields(left), joined.columns()), correlate.getRowType());
  }

  private Expansion expansion(RelNode input, OuterRow outer) {
    return new Expansion(input, outer, inside(outer)::rewrite, config);
  }

  private Unnester inside(OuterRow outer) {
    return new Unnester(config, Sets.union(enclosing, outer.ids()).immutableCopy());
  }

  private OuterRow outerRow(SingleRel rel) {
    return outerRow(rel, RelOptUtil.getFieldTypeList(rel.getInput().getRowType()));
  }

  private OuterRow outerRow(RelNode rel, List<RelDataType> fieldTypes) {
    List<RexFieldAccess> uses = Variables.freeIn(Nodes.expressions(rel));
    OuterRow outer =
        OuterRow.of(rel.getCluster(), Sets.difference(rel.getVariablesSet(), enclosing));
    if (!outer.matches(uses, fieldTypes)) {
      throw new UnboundVariable();
    }
    return outer;
  }
}
