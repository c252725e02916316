package dev.sieve.prepare.direct;

import dev.sieve.SieveConfig;
import dev.sieve.codegen.SieveRel;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.PerRowJoin;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.Spool;
import dev.sieve.logical.SubQueryJoin;
import dev.sieve.logical.context.Orders;
import dev.sieve.logical.context.Plans;
import dev.sieve.physical.aggregates.AggregateRule;
import dev.sieve.physical.recursion.Recursions;
import dev.sieve.physical.rule.OwnNodeRule;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.calcite.adapter.enumerable.EnumerableCalc;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableIntersect;
import org.apache.calcite.adapter.enumerable.EnumerableLimit;
import org.apache.calcite.adapter.enumerable.EnumerableMinus;
import org.apache.calcite.adapter.enumerable.EnumerableRules;
import org.apache.calcite.adapter.enumerable.EnumerableSort;
import org.apache.calcite.adapter.enumerable.EnumerableTableScan;
import org.apache.calcite.adapter.enumerable.EnumerableUnion;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.convert.ConverterRule;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalIntersect;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalMinus;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.logical.LogicalWindow;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.schema.FilterableTable;
import org.apache.calcite.schema.ProjectableFilterableTable;
import org.apache.calcite.schema.Table;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * Turns each logical node into the Enumerable node that Calcite's planner would choose for it.
 *
 * <p>Once filters are placed, joins ordered and columns pruned, a plan over tables that can only be
 * scanned has no alternatives left. Volcano would still take longer to cost it than most such
 * queries take to run.
 */
public final class DirectConversion {
  private static final List<RelOptRule> TO_WINDOWS =
      List.of(
          CoreRules.PROJECT_OVER_SUM_TO_SUM0_RULE, CoreRules.PROJECT_TO_LOGICAL_PROJECT_AND_WINDOW);

  private static final RexUtil.RexFinder MEASURES = RexUtil.find(Set.of(SqlKind.M2V, SqlKind.V2M));

  private final RelOptCluster cluster;
  private final SieveConfig config;
  private final RelTraitSet unordered;
  private final IdentityHashMap<RelNode, @Nullable RelNode> spools = new IdentityHashMap<>();

  private DirectConversion(RelOptCluster cluster, SieveConfig config) {
    this.config = config;
    this.cluster = cluster;
    this.unordered = cluster.traitSetOf(EnumerableConvention.INSTANCE);
  }

  /** The Enumerable plan, or null if Calcite's planner is needed or could make a better one. */
  public static @Nullable RelNode convert(RelNode plan, RelTraitSet required, SieveConfig config) {
    return Plans.anyNode(plan, DirectConversion::mayGainFromPlanner)
        ? null
        : asLastResort(plan, required, config);
  }

  /** The Enumerable plan, or null if Calcite's planner is needed. */
  public static @Nullable RelNode asLastResort(
      RelNode plan, RelTraitSet required, SieveConfig config) {
    if (Plans.anyNode(plan, node -> !canConvert(node))) {
      return null;
    }
    RelNode converted = new DirectConversion(plan.getCluster(), config).convert(plan);
    return converted != null && converted.getTraitSet().satisfies(required) ? converted : null;
  }

  private static boolean mayGainFromPlanner(RelNode rel) {
    return rel instanceof PerRowJoin || (rel instanceof LogicalTableScan && Orders.isOrdered(rel));
  }

  private static boolean canConvert(RelNode rel) {
    if (isImplemented(rel)) {
      return true;
    }
    if (rel instanceof TableScan scan) {
      Table table = scan.getTable().unwrap(Table.class);
      return rel instanceof LogicalTableScan
          && table != null
          && !(table instanceof FilterableTable || table instanceof ProjectableFilterableTable)
          && EnumerableTableScan.canHandle(scan.getTable());
    }
    List<RexNode> expressions = Nodes.expressions(rel);
    return rel.getConvention() == Convention.NONE
        && (rel.getVariablesSet().isEmpty() || rel instanceof PerRowJoin)
        && Scalars.subQueries(expressions).isEmpty()
        && !MEASURES.anyContain(expressions);
  }

  private @Nullable RelNode convert(RelNode rel) {
    if (rel instanceof LogicalProject project) {
      return project.containsOver()
          ? windows(project)
          : calc(project.getInput(), project.getProjects(), project.getRowType());
    } else if (rel instanceof LogicalFilter) {
      return calc(rel, Nodes.fields(rel), rel.getRowType());
    } else if (rel instanceof Spool spool) {
      if (!spools.containsKey(spool)) {
        RelNode input = convert(spool.getInput());
        spools.put(spool, input == null ? null : OwnNodeRule.implement(spool, List.of(input)));
      }
      return spools.get(spool);
    }
    List<RelNode> inputs = new ArrayList<>();
    for (RelNode input : rel.getInputs()) {
      RelNode converted = convert(input);
      if (converted == null) {
        return null;
      }
      inputs.add(converted);
    }
    return over(rel, inputs);
  }

  private @Nullable RelNode over(RelNode rel, List<RelNode> inputs) {
    if (isImplemented(rel)) {
      return rel;
    } else if (rel instanceof LogicalTableScan) {
      return apply(EnumerableRules.ENUMERABLE_TABLE_SCAN_RULE, rel, inputs);
    } else if (rel instanceof LogicalValues) {
      return apply(EnumerableRules.ENUMERABLE_VALUES_RULE, rel, inputs);
    } else if (rel instanceof LogicalWindow) {
      // The rule fails on an input that is sorted in several ways at once, as VALUES can be.
      RelNode input = inputs.get(0);
      RelTraitSet single = input.getTraitSet().simplify();
      return apply(
          EnumerableRules.ENUMERABLE_WINDOW_RULE,
          rel,
          single.equals(input.getTraitSet())
              ? inputs
              : List.of(input.copy(single, input.getInputs())));
    } else if (rel instanceof LogicalJoin) {
      return apply(EnumerableRules.ENUMERABLE_JOIN_RULE, rel, inputs);
    } else if (rel instanceof SubQueryJoin || rel instanceof PerRowJoin) {
      return OwnNodeRule.implement(rel, inputs);
    } else if (Recursions.isOwn(rel)) {
      return rel.copy(unordered, inputs);
    } else if (rel instanceof LogicalAggregate aggregate) {
      return AggregateRule.implement(aggregate, inputs.get(0), config);
    } else if (rel instanceof LogicalSort sort) {
      return sort(sort, inputs.get(0));
    } else if (rel instanceof LogicalUnion union) {
      return new EnumerableUnion(cluster, unordered, inputs, union.all);
    } else if (rel instanceof LogicalIntersect intersect) {
      return new EnumerableIntersect(cluster, unordered, inputs, intersect.all);
    } else if (rel instanceof LogicalMinus minus) {
      return new EnumerableMinus(cluster, unordered, inputs, minus.all);
    }
    return null;
  }

  /** These rules leave an input as it is if it is Enumerable already. */
  private static @Nullable RelNode apply(RelOptRule rule, RelNode rel, List<RelNode> inputs) {
    return ((ConverterRule) rule)
        .convert(inputs.isEmpty() ? rel : rel.copy(rel.getTraitSet(), inputs));
  }

  /** One node for a projection and the filter beneath it, if there is one. */
  private @Nullable RelNode calc(RelNode below, List<RexNode> columns, RelDataType rowType) {
    RexNode condition = below instanceof LogicalFilter filter ? filter.getCondition() : null;
    RelNode input = convert(condition == null ? below : below.getInput(0));
    return input == null
        ? null
        : EnumerableCalc.create(
            input,
            RexProgram.create(
                input.getRowType(), columns, condition, rowType, cluster.getRexBuilder()));
  }

  /** The rules see a stand-in for the input, so that they need not walk it. */
  private @Nullable RelNode windows(LogicalProject project) {
    RelNode standIn =
        LogicalValues.createEmpty(cluster, project.getInput().getRowType())
            .copy(cluster.traitSetOf(Convention.NONE), List.of());
    RelNode split =
        Plans.apply(
            project.copy(cluster.traitSetOf(Convention.NONE), List.of(standIn)), TO_WINDOWS);
    return Plans.anyNode(split, node -> node instanceof Project rest && rest.containsOver())
        ? null
        : convert(onto(split, project.getInput()));
  }

  private RelNode onto(RelNode chain, RelNode input) {
    return chain.getInputs().isEmpty()
        ? input
        : chain.copy(cluster.traitSetOf(Convention.NONE), List.of(onto(chain.getInput(0), input)));
  }

  private static RelNode sort(LogicalSort sort, RelNode input) {
    RelNode sorted =
        sort.collation.getFieldCollations().isEmpty()
            ? input
            : EnumerableSort.create(input, sort.collation, null, null);
    return Nodes.isLimit(sort) ? EnumerableLimit.create(sorted, sort.offset, sort.fetch) : sorted;
  }

  /** A leaf of Sieve's own, such as the scan of a remote query, for which Calcite has no rule. */
  private static boolean isImplemented(RelNode rel) {
    return (rel instanceof SieveRel || Recursions.isOwn(rel)) && rel.getInputs().isEmpty();
  }
}
