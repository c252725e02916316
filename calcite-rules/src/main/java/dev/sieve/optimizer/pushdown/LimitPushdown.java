package dev.sieve.optimizer.pushdown;

import dev.sieve.SieveConfig;
import dev.sieve.logical.JoinParts;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.PlanOwnership;
import dev.sieve.logical.Sources;
import dev.sieve.logical.context.Orders;
import dev.sieve.logical.context.Phase;
import dev.sieve.logical.context.Plans;
import dev.sieve.logical.stats.Estimator;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;

/**
 * Repeats a limit on the side of an outer join whose every row gives at least one. Those few rows
 * are then the build, and filter the other side.
 *
 * <pre>
 * Sort(a.x, fetch=10)                 Sort(a.x, fetch=10)
 *   Join(LEFT)             becomes      Join(LEFT)
 *     a                                   Sort(a.x, fetch=10)
 *     b                                     a
 *                                         b
 * </pre>
 */
public final class LimitPushdown {
  public static final Phase PHASE = new Phase("push limits", LimitPushdown::rewrite);

  /** More rows would cost more to sort twice than they save. */
  private static final BigDecimal MAX_ROWS = BigDecimal.valueOf(10_000);

  private LimitPushdown() {}

  private static RelNode rewrite(RelNode plan, SieveConfig config) {
    return Plans.anyNode(plan, Nodes::isLimit) && PlanOwnership.isSieves(plan, config)
        ? visit(plan)
        : plan;
  }

  private static RelNode visit(RelNode tree) {
    RelNode rel = Plans.mapInputs(tree, LimitPushdown::visit);
    if (!(rel instanceof LogicalSort sort && sort.fetch instanceof RexLiteral fetch)
        || !(sort.offset == null || sort.offset instanceof RexLiteral)) {
      return rel;
    }
    BigDecimal rows =
        RexLiteral.bigDecimalValue(fetch)
            .add(sort.offset == null ? BigDecimal.ZERO : RexLiteral.bigDecimalValue(sort.offset));
    RexNode count = Nodes.rex(rel).makeExactLiteral(rows);
    return rows.compareTo(MAX_ROWS) > 0
        ? rel
        : Plans.mapInputs(rel, input -> push(input, sort.collation, count, false));
  }

  /** Limits the lowest node that it can, if that is beneath a join. */
  private static RelNode push(RelNode rel, RelCollation order, RexNode count, boolean joined) {
    JoinParts join = JoinParts.of(rel);
    int side = join != null && join.type() == JoinRelType.RIGHT ? 1 : 0;
    RelCollation beneath = null;
    if (rel instanceof LogicalProject project && !project.containsOver() && Nodes.isMovable(rel)) {
      beneath = Orders.beneath(order, project.getProjects());
    } else if (join != null && join.isMovable() && keepsEachRow(join.type())) {
      int first = side * Nodes.width(join.left());
      int end = first + Nodes.width(rel.getInput(side));
      beneath = Orders.map(order, key -> key < end ? key - first : -1);
    }
    if (beneath != null) {
      List<RelNode> inputs = new ArrayList<>(rel.getInputs());
      inputs.set(side, push(inputs.get(side), beneath, count, joined || join != null));
      return Plans.withInputs(rel, inputs);
    }
    // A database may sort by other rules than the sort above does.
    return joined && (order.getKeys().isEmpty() || Sources.isLocal(rel)) && halves(count, rel)
        ? LogicalSort.create(rel, order, null, count)
        : rel;
  }

  /** A limit that keeps most rows only adds a step. */
  private static boolean halves(RexNode count, RelNode rel) {
    return 2 * RexLiteral.intValue(count) < new Estimator().rows(rel);
  }

  private static boolean keepsEachRow(JoinRelType type) {
    return type == JoinRelType.LEFT || type == JoinRelType.RIGHT || type == JoinRelType.LEFT_MARK;
  }
}
