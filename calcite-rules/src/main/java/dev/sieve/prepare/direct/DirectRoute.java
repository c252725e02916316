package dev.sieve.prepare.direct;

import com.google.common.collect.Iterables;
import dev.sieve.SieveConfig;
import dev.sieve.codegen.SieveRel;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.PerRowJoin;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.Sources;
import dev.sieve.logical.Spool;
import dev.sieve.logical.context.Orders;
import dev.sieve.logical.context.Plans;
import dev.sieve.physical.SieveCalc;
import dev.sieve.physical.aggregates.AggregateRule;
import dev.sieve.physical.joins.HashJoinRule;
import dev.sieve.physical.rule.OwnNodeRule;
import dev.sieve.physical.scans.ColumnarScan;
import dev.sieve.physical.scans.ColumnarTable;
import dev.sieve.physical.sets.SetOperationRule;
import dev.sieve.physical.sorts.SortRule;
import dev.sieve.physical.windows.WindowRule;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.calcite.adapter.enumerable.EnumerableCalc;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableLimit;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRules;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.convert.ConverterRule;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Collect;
import org.apache.calcite.rel.core.Match;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sample;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableFunctionScan;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalWindow;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.mapping.Mappings;
import org.jspecify.annotations.Nullable;

/**
 * Turns each node of a logical plan into Sieve's, or into Calcite's where Sieve has none.
 *
 * <p>Once filters are placed, joins ordered and columns pruned, a plan over tables that can only be
 * scanned has no alternatives left. Volcano would still take longer to cost it than most such
 * queries take to run.
 */
public final class DirectRoute {
  private static final List<RelOptRule> TO_WINDOWS =
      List.of(
          CoreRules.PROJECT_OVER_SUM_TO_SUM0_RULE, CoreRules.PROJECT_TO_LOGICAL_PROJECT_AND_WINDOW);

  private static final RexUtil.RexFinder MEASURES =
      RexUtil.find(Set.of(SqlKind.M2V, SqlKind.V2M, SqlKind.AGG_M2V));

  private final SieveConfig config;
  private final RelTraitSet unordered;
  private final IdentityHashMap<RelNode, RelNode> spools = new IdentityHashMap<>();

  /** Thrown at a node that only Calcite's planner can implement. */
  private static final class NeedsPlanner extends RuntimeException {
    private static final long serialVersionUID = 1L;

    NeedsPlanner() {
      super(null, null, false, false);
    }
  }

  private DirectRoute(RelOptCluster cluster, SieveConfig config) {
    this.config = config;
    this.unordered = cluster.traitSetOf(EnumerableConvention.INSTANCE);
  }

  /** The physical plan, or null if Calcite's planner is needed. */
  public static @Nullable RelNode convert(RelNode plan, RelTraitSet required, SieveConfig config) {
    if (Plans.anyNode(plan, DirectRoute::needsPlanner)) {
      return null;
    }
    DirectRoute route = new DirectRoute(plan.getCluster(), config);
    try {
      RelNode physical = route.convert(plan, false);
      if (Orders.isOrdered(required)) {
        RelCollation order = Orders.of(required).get(0);
        physical = route.sort(LogicalSort.create(plan, order, null, null), physical);
      }
      return physical.getTraitSet().satisfies(required) ? physical : null;
    } catch (NeedsPlanner e) {
      return null;
    }
  }

  private static boolean needsPlanner(RelNode rel) {
    if (rel instanceof SieveRel) {
      return false;
    } else if (rel instanceof TableScan scan) {
      return !Sources.isPlain(scan);
    }
    List<RexNode> expressions = Nodes.expressions(rel);
    return rel.getConvention() != Convention.NONE
        || !(rel.getVariablesSet().isEmpty() || rel instanceof PerRowJoin)
        || !Scalars.subQueries(expressions).isEmpty()
        || MEASURES.anyContain(expressions)
        || (rel instanceof Aggregate aggregate
            && aggregate.getAggCallList().stream()
                .anyMatch(call -> call.getAggregation().kind == SqlKind.AGG_M2V));
  }

  /**
   * The physical twin of a tree.
   *
   * @param batches whether one of Sieve's nodes reads it. Rows that only pass from a host's table
   *     to the caller or to one of Calcite's nodes gain nothing from batches
   */
  private RelNode convert(RelNode rel, boolean batches) {
    if (rel instanceof LogicalProject project) {
      return project.containsOver()
          ? convert(rewritten(project, TO_WINDOWS), batches)
          : calc(project.getInput(), project.getProjects(), project.getRowType(), batches);
    } else if (rel instanceof LogicalFilter) {
      return calc(rel, Nodes.fields(rel), rel.getRowType(), batches);
    } else if (rel instanceof Sample) {
      return convert(rewritten(rel, List.of(CoreRules.SAMPLE_TO_FILTER)), batches);
    } else if (rel instanceof TableScan scan && !(rel instanceof SieveRel)) {
      return scan(scan);
    } else if (spools.containsKey(rel)) {
      return spools.get(rel);
    }
    boolean streams =
        (rel instanceof Union union && union.all)
            || (rel instanceof Sort sort && sort.collation.getFieldCollations().isEmpty());
    boolean below = streams ? batches : !runsInCalcite(rel);
    List<RelNode> inputs = rel.getInputs().stream().map(input -> convert(input, below)).toList();
    boolean staysRows =
        streams
            && !batches
            && inputs.stream().noneMatch(SieveRel.class::isInstance)
            && (!(rel instanceof Sort limit)
                || (SortRule.fitsInt(limit.offset) && SortRule.fitsInt(limit.fetch)));
    RelNode own = staysRows ? null : sieves(rel, inputs);
    RelNode physical = own != null ? own : calcites(rel, inputs);
    if (rel instanceof Spool) {
      spools.put(rel, physical);
    }
    return physical;
  }

  private static boolean runsInCalcite(RelNode rel) {
    return rel instanceof PerRowJoin
        || rel instanceof Uncollect
        || rel instanceof Collect
        || rel instanceof TableFunctionScan
        || rel instanceof Match;
  }

  private @Nullable RelNode sieves(RelNode rel, List<RelNode> inputs) {
    if (rel instanceof SieveRel) {
      return rel.copy(rel.getTraitSet().replace(EnumerableConvention.INSTANCE), inputs);
    } else if (rel instanceof LogicalAggregate aggregate) {
      return AggregateRule.implement(aggregate, inputs.get(0), config);
    } else if (rel instanceof LogicalSort sort) {
      return sort(sort, inputs.get(0));
    } else if (rel instanceof LogicalJoin join) {
      return HashJoinRule.implement(join, inputs.get(0), inputs.get(1), config);
    } else if (rel instanceof LogicalWindow window) {
      return WindowRule.implement(window, inputs.get(0), config);
    } else if (rel instanceof SetOp operation) {
      return SetOperationRule.implement(operation, inputs, config);
    }
    return OwnNodeRule.implement(rel, inputs);
  }

  /** What Calcite's own rule makes of a node. A rule would hand real inputs to the planner. */
  private RelNode calcites(RelNode rel, List<RelNode> inputs) {
    if (rel instanceof Sort limit) {
      return new EnumerableLimit(
          rel.getCluster(), unordered, inputs.get(0), limit.offset, limit.fetch);
    }
    RelNode plain =
        inputs.isEmpty()
            ? rel
            : rel.copy(
                unordered.replace(Convention.NONE),
                inputs.stream().<RelNode>map(input -> new StandIn(input, unordered)).toList());
    for (RelOptRule rule : EnumerableRules.ENUMERABLE_RULES) {
      if (rule instanceof ConverterRule converter && rule.getOperand().matches(plain)) {
        RelNode converted = converter.convert(plain);
        if (converted != null && converted.getInputs().equals(plain.getInputs())) {
          return converted.copy(unordered, inputs);
        }
      }
    }
    throw new NeedsPlanner();
  }

  private RelNode scan(TableScan scan) {
    ColumnarTable columnar = scan.getTable().unwrap(ColumnarTable.class);
    if (columnar != null) {
      return columnar.replace(scan, config.settings()).copy(unordered, List.of());
    }
    RelNode rows =
        scan instanceof EnumerableRel
            ? scan
            : ((ConverterRule) EnumerableRules.ENUMERABLE_TABLE_SCAN_RULE).convert(scan);
    if (rows == null) {
      throw new NeedsPlanner();
    }
    return rows;
  }

  /** One node for a projection and the filter beneath it, if there is one. */
  private RelNode calc(RelNode below, List<RexNode> columns, RelDataType rowType, boolean batches) {
    RexNode condition = below instanceof LogicalFilter filter ? filter.getCondition() : null;
    RelNode source = condition == null ? below : below.getInput(0);
    List<RexNode> all = condition == null ? columns : Scalars.concat(columns, List.of(condition));
    RelNode input = convert(source, batches);
    if (input instanceof ColumnarScan scan && !RexUtil.find(SqlKind.LAMBDA).anyContain(all)) {
      ImmutableBitSet used = RelOptUtil.InputFinder.bits(all, null);
      input = scan.keeping(used);
      all = RexUtil.apply(Mappings.target(used.asList(), Nodes.width(scan)), all);
    }
    if (RexUtil.isIdentity(all, input.getRowType())
        && condition == null
        && rowType.equals(input.getRowType())) {
      return input;
    }
    RexProgram program =
        RexProgram.create(
            input.getRowType(),
            all.subList(0, columns.size()),
            condition == null ? null : Iterables.getLast(all),
            rowType,
            Nodes.rex(input));
    return batches || input instanceof SieveRel
        ? SieveCalc.create(input, program, config.settings())
        : new EnumerableCalc(
            input.getCluster(), SieveCalc.traitsOf(input, program), input, program);
  }

  /** Leaves out the sort of rows that are in that order already. */
  private RelNode sort(Sort sort, RelNode input) {
    RelNode sorted =
        Orders.promises(input, sort.collation)
            ? SortRule.limitOnly(sort, input, config)
            : SortRule.implement(sort, input, config);
    if (sorted == null) {
      throw new NeedsPlanner();
    }
    return sorted;
  }

  /** What some rules make of one node. They see a stand-in for its input, and need not walk it. */
  private RelNode rewritten(RelNode rel, List<RelOptRule> rules) {
    RelTraitSet logical = unordered.replace(Convention.NONE);
    RelNode chain =
        Plans.apply(rel.copy(logical, List.of(new StandIn(rel.getInput(0), logical))), rules);
    if (Plans.anyNode(
        chain, node -> node instanceof Sample || (node instanceof Project p && p.containsOver()))) {
      throw new NeedsPlanner();
    }
    return onto(chain, rel.getInput(0), logical);
  }

  private static RelNode onto(RelNode chain, RelNode input, RelTraitSet traits) {
    return chain instanceof StandIn
        ? input
        : chain.copy(traits, List.of(onto(chain.getInput(0), input, traits)));
  }

  /** A leaf of which no rule knows anything but the row type. */
  private static final class StandIn extends AbstractRelNode {
    StandIn(RelNode like, RelTraitSet traits) {
      super(like.getCluster(), traits);
      this.rowType = like.getRowType();
    }
  }
}
