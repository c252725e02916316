package dev.sieve.optimizer.sharing;

import com.google.common.collect.Lists;
import dev.sieve.SieveConfig;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.PlanOwnership;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.Spool;
import dev.sieve.logical.context.Phase;
import dev.sieve.logical.context.Plans;
import dev.sieve.logical.stats.Estimator;
import dev.sieve.optimizer.joinorder.JoinOrdering;
import dev.sieve.optimizer.pushdown.FilterPushdown;
import dev.sieve.optimizer.pushdown.Implications;
import dev.sieve.scalar.Fallibility;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Runs a WITH table or view that is used several times once, where that is less work than running
 * it for each use with that use's filters.
 *
 * <pre>
 * Join                                Join
 *   Filter(year = 1) t      becomes     Filter(year = 1) Spool#1
 *   Filter(year = 2) t                  Filter(year = 2) Spool#1
 *                                     Spool#1 = Filter(year = 1 OR year = 2) t
 * </pre>
 */
public final class SharedTables {
  public static final Phase PHASE = new Phase("share repeated tables", SharedTables::rewrite);

  /**
   * A join's keys cannot filter the scans of a shared table, so sharing must be clearly cheaper.
   */
  private static final double MOST_WORK = 0.8;

  /** Keeping a row takes about as long as passing it through this many nodes. */
  private static final double KEEP = 2;

  /** And a window, which sorts its rows, as through this many. */
  private static final double WINDOW = 20;

  private final Estimator estimator = new Estimator();

  /** The plan, and then the body of each table that is shared. */
  private final List<RelNode> trees = new ArrayList<>();

  private final List<RepeatedTable> shared = new ArrayList<>();

  private SharedTables() {}

  private static RelNode rewrite(RelNode plan, SieveConfig config) {
    if (!PlanOwnership.isSieves(plan, config) || PlanOwnership.mayUseView(plan)) {
      return plan;
    }
    Repeats repeats = Repeats.in(plan);
    return repeats.tables().isEmpty() ? plan : new SharedTables().share(repeats, config);
  }

  private RelNode share(Repeats repeats, SieveConfig config) {
    for (RepeatedTable table : repeats.tables()) {
      estimator.standIn(table, () -> planned(table.body(), List.of()));
    }
    trees.add(FilterPushdown.apply(repeats.plan(), List.of()));
    Lists.reverse(repeats.tables()).forEach(this::decide);
    for (int i = shared.size() - 1; i >= 0; i--) {
      RelNode spool = Spool.of(trees.remove(i + 1), config);
      replace(shared.get(i), conditions -> Nodes.filter(spool, conditions));
    }
    return trees.get(0);
  }

  /** By now every table that has this one in its body is decided, so all of its uses are known. */
  private void decide(RepeatedTable table) {
    List<List<RexNode>> uses = new ArrayList<>();
    Set<Spool.Name> seen = new HashSet<>();
    trees.forEach(tree -> findUses(tree, table, seen, uses));
    List<RexNode> common = uses.size() > 1 ? impliedByAll(table, uses) : List.of();
    if (uses.size() > 1 && isCheaperOnce(table, uses, common)) {
      shared.add(table);
      trees.add(FilterPushdown.apply(table.body(), common));
    } else {
      replace(table, conditions -> FilterPushdown.apply(table.body(), conditions));
    }
  }

  private boolean isCheaperOnce(
      RepeatedTable table, List<List<RexNode>> uses, List<RexNode> common) {
    Map<List<RexNode>, RelNode> plans = new HashMap<>();
    Function<List<RexNode>, RelNode> plan =
        use -> plans.computeIfAbsent(use, key -> planned(table.body(), key));
    double apart = uses.stream().map(plan).mapToDouble(this::work).sum();
    RelNode once = plan.apply(common);
    return work(once) + estimator.rows(once) * (KEEP + uses.size()) < MOST_WORK * apart;
  }

  private RelNode planned(RelNode body, List<RexNode> conditions) {
    return JoinOrdering.roughly(FilterPushdown.apply(body, conditions), estimator);
  }

  /** The rows that all nodes give or store. A projection is next to free. */
  private double work(RelNode rel) {
    double own = estimator.rows(rel);
    if (rel instanceof Project project) {
      own *= project.containsOver() ? WINDOW : 0;
    } else if (rel instanceof Aggregate || rel instanceof SetOp || rel instanceof Sort) {
      own += KEEP * rel.getInputs().stream().mapToDouble(estimator::rows).sum();
    }
    return own + rel.getInputs().stream().mapToDouble(this::work).sum();
  }

  /**
   * The conditions that all uses have, and for each column that all restrict, the OR of their
   * conditions.
   */
  private static List<RexNode> impliedByAll(RelNode table, List<List<RexNode>> uses) {
    RexBuilder rex = Nodes.rex(table);
    RexNode any =
        RexUtil.composeDisjunction(rex, uses.stream().map(use -> Scalars.and(rex, use)).toList());
    List<RexNode> implied = new ArrayList<>();
    uses.get(0).stream()
        .filter(c -> Fallibility.isHarmless(c) && uses.stream().allMatch(use -> use.contains(c)))
        .forEach(implied::add);
    for (int column : Scalars.inputs(any)) {
      implied.addAll(Implications.ofOr(rex, any, ImmutableBitSet.of(column)::equals));
    }
    return implied.stream().distinct().toList();
  }

  private static void findUses(
      RelNode rel, RepeatedTable table, Set<Spool.Name> seen, List<List<RexNode>> uses) {
    List<RexNode> conditions = asUse(rel, table);
    if (conditions != null) {
      uses.add(conditions);
    } else if (!(rel instanceof Spool spool) || seen.add(spool.name())) {
      rel.getInputs().forEach(input -> findUses(input, table, seen, uses));
    }
  }

  private void replace(RepeatedTable table, Function<List<RexNode>, RelNode> replacement) {
    trees.replaceAll(tree -> replace(tree, table, replacement));
  }

  private static RelNode replace(
      RelNode rel, RepeatedTable table, Function<List<RexNode>, RelNode> replacement) {
    List<RexNode> conditions = asUse(rel, table);
    return conditions != null
        ? replacement.apply(conditions)
        : Plans.mapInputs(rel, input -> replace(input, table, replacement));
  }

  /** The conditions of a node that is the table or a filter on it, and null for any other. */
  private static @Nullable List<RexNode> asUse(RelNode rel, RepeatedTable table) {
    if (rel instanceof Filter filter && filter.getInput() == table && Nodes.isMovable(filter)) {
      return RelOptUtil.conjunctions(filter.getCondition());
    }
    return rel == table ? List.of() : null;
  }
}
