package dev.sieve.remote;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.PerRowJoin;
import dev.sieve.logical.SubQueryJoin;
import dev.sieve.logical.context.Plans;
import dev.sieve.remote.subquery.StockShapes;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.jdbc.JdbcConvention;
import org.apache.calcite.interpreter.BindableConvention;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.sql2rel.RelDecorrelator;
import org.jspecify.annotations.Nullable;

/**
 * Leaves sub-queries to Calcite where one adapter can run them with their outer query. Adapters
 * know the joins that Calcite expands them into, and would have to send both sides to Sieve's.
 */
public final class Adapters {
  private static final List<RelOptRule> STOCK_EXPANSION =
      List.of(
          CoreRules.FILTER_SUB_QUERY_TO_CORRELATE,
          CoreRules.PROJECT_SUB_QUERY_TO_CORRELATE,
          CoreRules.JOIN_SUB_QUERY_TO_CORRELATE);

  private Adapters() {}

  /** Whether all tables belong to one adapter that joins, and Calcite expands the tree rightly. */
  public static boolean isPushable(RelNode rel) {
    return liesInOneAdapter(rel) && correlatedIfRight(rel) != null;
  }

  private static boolean liesInOneAdapter(RelNode rel) {
    Set<Convention> conventions = new HashSet<>();
    boolean foreign =
        Nodes.any(
            rel,
            node ->
                node instanceof SubQueryJoin
                    || node instanceof RemotePart
                    || node instanceof PerRowJoin
                    || (node instanceof TableScan scan
                        && conventions.add(scan.getConvention())
                        && (conventions.size() > 1 || !canJoin(scan))));
    return !foreign && !conventions.isEmpty();
  }

  /** Returns the tree as Calcite expands it, or null if that would not get it to an adapter. */
  public static @Nullable RelNode expandIfPushable(RelNode rel) {
    return liesInOneAdapter(rel) ? expandIfRight(rel) : null;
  }

  /** Returns the tree as Calcite expands it, or null if that is wrong or leaves it correlated. */
  static @Nullable RelNode expandIfRight(RelNode rel) {
    RelNode correlated = correlatedIfRight(rel);
    if (correlated == null) {
      return null;
    }
    RelNode expanded =
        RelDecorrelator.decorrelateQuery(
            correlated, RelFactories.LOGICAL_BUILDER.create(rel.getCluster(), null));
    return Nodes.any(expanded, node -> node instanceof Correlate)
        ? null
        : Nodes.project(expanded, Nodes.fields(expanded), rel.getRowType());
  }

  /** The tree as Calcite's decorrelator gets it, or null if Calcite would get it wrong. */
  private static @Nullable RelNode correlatedIfRight(RelNode rel) {
    if (!StockShapes.areRight(rel)) {
      return null;
    }
    RelNode correlated = Plans.apply(rel, STOCK_EXPANSION);
    return StockShapes.losesNullKey(correlated) ? null : correlated;
  }

  private static boolean canJoin(TableScan scan) {
    Convention convention = scan.getConvention();
    if (convention instanceof JdbcConvention) {
      // Under Sieve's program a database is sent its sub-queries as they are.
      return !RemoteRules.mayClaim(scan.getCluster());
    } else if (convention == null
        || convention == Convention.NONE
        || convention instanceof EnumerableConvention
        || convention instanceof BindableConvention) {
      return false;
    }
    RelOptPlanner planner = scan.getCluster().getPlanner();
    planner.registerClass(scan);
    return planner.getRules().stream()
        .anyMatch(
            rule ->
                convention.equals(rule.getOutConvention())
                    && Join.class.isAssignableFrom(rule.getOperand().getMatchedClass()));
  }
}
