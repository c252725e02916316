package dev.sieve.optimizer.pushdown;

import com.google.common.collect.ImmutableSet;
import dev.sieve.SieveConfig;
import dev.sieve.logical.JoinParts;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.PlanOwnership;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.Spool;
import dev.sieve.logical.SpoolRewrites;
import dev.sieve.logical.context.Phase;
import dev.sieve.logical.context.PlanningContext;
import dev.sieve.logical.context.Plans;
import dev.sieve.physical.joins.SieveAsofJoin;
import dev.sieve.remote.RemoteRules;
import dev.sieve.scalar.Fallibility;
import dev.sieve.scalar.KeyTypes;
import dev.sieve.scalar.Volatility;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexVisitorImpl;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Moves each condition as near to the scans as it can go, in one pass from the top.
 *
 * <pre>
 * Filter(kind = 'web' AND day = 5)
 *   Aggregate(kind, day)                       Aggregate(kind, day)
 *     UnionAll                       becomes     Project('web', day)
 *       Project('web', day) web                    Filter(day = 5) web
 *       Project('shop', day) shop
 * </pre>
 *
 * <p>Conditions keep their order, and one that can fail passes nothing that could be its guard.
 */
public final class FilterPushdown {
  public static final Phase PHASE = new Phase("push filters", FilterPushdown::rewrite);

  private final RexBuilder rex;
  private final SpoolRewrites spools = new SpoolRewrites();
  private final PlanningContext context;
  private final ConstantFolding constants;

  private FilterPushdown(RelNode plan) {
    this.rex = Nodes.rex(plan);
    this.constants = new ConstantFolding(plan.getCluster());
    this.context = PlanningContext.of(plan.getCluster());
  }

  private static RelNode rewrite(RelNode plan, SieveConfig config) {
    // Remote tables are claimed before Calcite's planner could move a filter to them.
    boolean claimed = !config.joinOrder() && RemoteRules.isRemote(plan);
    return claimed || PlanOwnership.isSieves(plan, config) ? apply(plan, List.of()) : plan;
  }

  /** Returns the rows of a tree that pass the conditions, with all of its filters moved down. */
  public static RelNode apply(RelNode tree, List<RexNode> conditions) {
    return new FilterPushdown(tree).push(tree, conditions);
  }

  /** Returns the rows of a node that pass the conditions, with the node's row type. */
  private RelNode push(RelNode original, List<RexNode> conditions) {
    context.checkStop();
    if (conditions.stream().anyMatch(c -> c.isAlwaysFalse() || RexUtil.isNullLiteral(c, true))) {
      return empty(original);
    }
    RelNode rel = Nodes.mapSubQueries(original, subQuery -> push(subQuery, List.of()));
    if (rel instanceof Spool spool) {
      // Its other uses need the rows that these conditions reject.
      return Nodes.filter(spools.rewrite(spool, input -> push(input, List.of())), conditions);
    } else if (rel instanceof LogicalFilter filter) {
      return intoFilter(filter, conditions);
    } else if (rel instanceof LogicalProject project) {
      return intoProject(project, conditions);
    } else if (rel instanceof SieveAsofJoin asof) {
      return intoAsofJoin(asof, conditions);
    } else if (rel instanceof LogicalAggregate aggregate) {
      return intoAggregate(aggregate, conditions);
    } else if (rel instanceof SetOp operation && rel.getConvention() == Convention.NONE) {
      return SetOperationPushdown.push(operation, conditions, this::push);
    } else if (rel instanceof LogicalSort sort && !Nodes.isLimit(sort)) {
      return Plans.mapInputs(sort, input -> push(input, conditions));
    } else if (rel instanceof LogicalSort sort
        && sort.fetch instanceof RexLiteral fetch
        && fetch.getValue() instanceof BigDecimal count
        && count.signum() == 0) {
      return empty(rel);
    }
    JoinParts join = JoinParts.of(rel);
    if (join != null && join.isMovable()) {
      JoinParts folded =
          join.type() == JoinRelType.LEFT_MARK
              ? join
              : new JoinParts(rel, join.type(), constants.fold(join.conditions()));
      return JoinPushdown.push(folded, conditions, this::push);
    }
    return Nodes.filter(Plans.mapInputs(rel, input -> push(input, List.of())), conditions);
  }

  private RelNode intoFilter(LogicalFilter filter, List<RexNode> above) {
    List<RexNode> own = RelOptUtil.conjunctions(filter.getCondition());
    if (Nodes.isMovable(filter)) {
      return push(
          filter.getInput(),
          Scalars.concat(constants.fold(own), above).stream().distinct().toList());
    }
    Split split = Split.of(own, Scalars::isMovable);
    RelNode input = push(filter.getInput(), constants.fold(split.passing()));
    return Nodes.filter(
        Nodes.filter(input, split.staying(), ImmutableSet.copyOf(filter.getVariablesSet())), above);
  }

  /** No condition passes to the right input, where it would bring a farther row nearest. */
  private RelNode intoAsofJoin(SieveAsofJoin join, List<RexNode> conditions) {
    int width = Nodes.width(join.getLeft());
    Split split =
        Split.of(conditions, c -> Scalars.inputs(c).length() <= width && Fallibility.isHarmless(c));
    List<RelNode> inputs =
        List.of(push(join.getLeft(), split.passing()), push(join.getRight(), List.of()));
    return Nodes.filter(join.copy(join.getTraitSet(), inputs), split.staying());
  }

  private RelNode intoProject(LogicalProject project, List<RexNode> conditions) {
    List<RexNode> columns = project.getProjects();
    ImmutableBitSet free = freeColumns(project);
    boolean windows = project.containsOver();
    GrowthLimit limit = new GrowthLimit(columns);
    Split split =
        Split.of(
            conditions,
            c ->
                !Nodes.definesMeasure(project)
                    && free.contains(Scalars.inputs(c))
                    && (!windows || (!Scalars.inputs(c).isEmpty() && keepsGroupsWhole(c, project)))
                    && limit.admits(c));
    RelNode input =
        push(project.getInput(), constants.fold(Scalars.substitute(rex, split.passing(), columns)));
    return isEmpty(input)
        ? empty(project)
        : Nodes.filter(Plans.mapInputs(project, old -> input), split.staying());
  }

  /** The columns that a condition beneath the projection may compute a second time. */
  private static ImmutableBitSet freeColumns(Project project) {
    List<RexOver> windows = new ArrayList<>();
    new RexVisitorImpl<Boolean>(true) {
      @Override
      public Boolean visitOver(RexOver over) {
        return windows.add(over);
      }
    }.visitEach(project.getProjects());
    ImmutableBitSet.Builder free = ImmutableBitSet.builder();
    for (Ord<RexNode> column : Ord.zip(project.getProjects())) {
      if (Scalars.isMovable(column.e)
          && Volatility.isPure(column.e)
          && windows.stream().allMatch(over -> over.getWindow().partitionKeys.contains(column.e))) {
        free.set(column.i);
      }
    }
    return free.build();
  }

  /** A rolled-up key is NULL in rows that every input row adds to, so no condition on it passes. */
  private RelNode intoAggregate(LogicalAggregate aggregate, List<RexNode> conditions) {
    List<Integer> keys = aggregate.getGroupSet().asList();
    ImmutableBitSet.Builder inEverySet = ImmutableBitSet.builder();
    for (int i = 0; i < keys.size(); i++) {
      int key = keys.get(i);
      if (aggregate.getGroupSets().stream().allMatch(set -> set.get(key))) {
        inEverySet.set(i);
      }
    }
    ImmutableBitSet free = inEverySet.build();
    Split split =
        Split.of(
            conditions,
            c ->
                !free.isEmpty()
                    && free.contains(Scalars.inputs(c))
                    && keepsGroupsWhole(c, aggregate));
    List<RexNode> columns =
        keys.stream().map(key -> Nodes.field(aggregate.getInput(), key)).toList();
    RelNode input = push(aggregate.getInput(), Scalars.substitute(rex, split.passing(), columns));
    return isEmpty(input) && !aggregate.hasEmptyGroup()
        ? empty(aggregate)
        : Nodes.filter(Plans.mapInputs(aggregate, old -> input), split.staying());
  }

  /** Whether a condition is the same for all values that group together, as 0.0 and -0.0 do. */
  static boolean keepsGroupsWhole(RexNode condition, RelNode rel) {
    return Scalars.inputs(condition).asList().stream()
        .map(i -> Nodes.field(rel, i).getType())
        .allMatch(type -> KeyTypes.areAlike(type, type));
  }

  static RelNode empty(RelNode like) {
    return LogicalValues.createEmpty(like.getCluster(), like.getRowType());
  }

  static boolean isEmpty(RelNode rel) {
    return rel instanceof Values values && values.getTuples().isEmpty();
  }

  /**
   * Bounds the size of all conditions that grow as they pass one projection. In a chain of filters
   * and projections, each would otherwise pass all the others, and grow at each.
   */
  private final class GrowthLimit {
    private final List<RexNode> columns;
    private int nodes;

    GrowthLimit(List<RexNode> columns) {
      this.columns = columns;
    }

    boolean admits(RexNode condition) {
      int size = Scalars.substitute(rex, condition, columns).nodeCount();
      if (size <= condition.nodeCount()) {
        return true;
      } else if (nodes + size > Scalars.MAX_NODES) {
        return false;
      }
      nodes += size;
      return true;
    }
  }
}
