package dev.sieve.optimizer.joinorder;

import dev.sieve.SieveConfig;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.PlanOwnership;
import dev.sieve.logical.Sources;
import dev.sieve.logical.Spool;
import dev.sieve.logical.SpoolRewrites;
import dev.sieve.logical.SubQueryJoin;
import dev.sieve.logical.context.Orders;
import dev.sieve.logical.context.Phase;
import dev.sieve.logical.context.PlanningContext;
import dev.sieve.logical.context.Plans;
import dev.sieve.logical.stats.Estimator;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.schema.Table;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Orders each tree of joins in a logical plan.
 *
 * <pre>
 * Filter(f.a = a.id AND f.b = b.id)        Project(a, b, f)
 *   Join(true)                               Join(f.a = a.id)
 *     Join(true)                 becomes       Join(f.b = b.id)
 *       a                                        f
 *       b                                        b
 *     f                                        a
 * </pre>
 */
public final class JoinOrdering {
  public static final Phase PHASE = new Phase("order joins", JoinOrdering::rewrite);

  private final PlanningContext context;
  private final Estimator estimator;
  private final boolean exhaustive;
  private final boolean sorted;
  private final SpoolRewrites spools = new SpoolRewrites();

  private JoinOrdering(RelNode plan, Estimator estimator, boolean exhaustive) {
    this.exhaustive = exhaustive;
    this.estimator = estimator;
    this.context = PlanningContext.of(plan.getCluster());
    PlanningContext.Goal goal = context.goal();
    this.sorted =
        (goal != null && Orders.isOrdered(goal.traits()))
            || Plans.anyNode(
                plan, node -> node instanceof Sort && Orders.isOrdered(node.getTraitSet()));
  }

  private static RelNode rewrite(RelNode plan, SieveConfig config) {
    return PlanOwnership.isSieves(plan, config)
        ? new JoinOrdering(plan, new Estimator(), true).visit(plan)
        : plan;
  }

  /** Orders the joins of a tree whose filters have been moved down, well enough to estimate it. */
  public static RelNode roughly(RelNode tree, Estimator estimator) {
    return new JoinOrdering(tree, estimator, false).visit(tree);
  }

  private RelNode visit(RelNode rel) {
    if (rel instanceof Spool spool) {
      return spools.rewrite(spool, this::visit);
    }
    if (rel instanceof Project || !JoinGraphBuilder.isJoinTree(rel) || isLoneRightJoin(rel)) {
      return Plans.mapInputs(Nodes.mapSubQueries(rel, this::visit), this::visit);
    }
    JoinGraph graph = JoinGraphBuilder.build(rel, this::visit);
    JoinSizes sizes = new JoinSizes(graph, estimator);
    ImmutableBitSet inOrder = largestSorted(graph, sizes);
    JoinCosts costs =
        new JoinCosts(graph, sizes, inOrder.isEmpty() ? unboundedFirst(graph, sizes) : inOrder);
    JoinSearch search = new JoinSearch(costs, context::checkStop);
    JoinTree best = search.best(joinWithinAdapters(graph, costs.leaves(), search), exhaustive);
    return new JoinAssembler(graph, sizes, Nodes.rex(rel)).assemble(best, rel.getRowType());
  }

  /** The relation whose order may spare the statement a sort, if there is one. */
  private ImmutableBitSet largestSorted(JoinGraph graph, JoinSizes sizes) {
    return IntStream.range(0, sorted ? graph.size() : 0)
        .boxed()
        .filter(
            i ->
                graph.relations().get(i).attachment() == null
                    && isSortedTable(graph.relations().get(i).rel()))
        .max(Comparator.comparingDouble(sizes::rows))
        .map(i -> ImmutableBitSet.of(i))
        .orElse(ImmutableBitSet.of());
  }

  /**
   * The relation that is written first, if no row count says that it ends and no other is taken for
   * larger. Calcite would stream it, and it may block.
   */
  private static ImmutableBitSet unboundedFirst(JoinGraph graph, JoinSizes sizes) {
    boolean unbounded = Plans.anyNode(graph.relations().get(0).rel(), JoinOrdering::lacksRowCount);
    return unbounded
            && IntStream.range(1, graph.size()).allMatch(i -> sizes.rows(i) <= sizes.rows(0))
        ? ImmutableBitSet.of(0)
        : ImmutableBitSet.of();
  }

  private static boolean lacksRowCount(RelNode rel) {
    Table table = rel instanceof TableScan scan ? scan.getTable().unwrap(Table.class) : null;
    return table != null && table.getStatistic().getRowCount() == null;
  }

  private static boolean isSortedTable(RelNode rel) {
    return Orders.isOrdered(rel.getTraitSet()) && !(rel instanceof Values);
  }

  /** Joins first what one adapter can join, so that the adapter is offered it in one piece. */
  private static List<JoinTree> joinWithinAdapters(
      JoinGraph graph, List<JoinTree> leaves, JoinSearch search) {
    List<JoinTree> parts = new ArrayList<>();
    Map<Convention, List<JoinTree>> byAdapter = new LinkedHashMap<>();
    for (JoinTree leaf : leaves) {
      JoinGraph.Relation relation = graph.relations().get(leaf.first());
      JoinGraph.Attachment attachment = relation.attachment();
      Convention adapter = Sources.joiningAdapter(relation.rel());
      if (adapter == null
          || (attachment != null && attachment.written().node() instanceof SubQueryJoin)) {
        parts.add(leaf);
      } else {
        byAdapter.computeIfAbsent(adapter, key -> new ArrayList<>()).add(leaf);
      }
    }
    byAdapter.values().forEach(group -> parts.addAll(search.connect(group)));
    return parts;
  }

  /** It has no other order, and as a left join it would promise the order of its other input. */
  private static boolean isLoneRightJoin(RelNode rel) {
    return rel instanceof Join join
        && join.getJoinType() == JoinRelType.RIGHT
        && join.getInputs().stream().noneMatch(JoinGraphBuilder::isJoinTree);
  }
}
