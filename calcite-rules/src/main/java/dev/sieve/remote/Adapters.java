package dev.sieve.remote;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.PerRowJoin;
import dev.sieve.logical.SubQueryJoin;
import dev.sieve.remote.subquery.StockShapes;
import java.util.HashSet;
import java.util.Set;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.jdbc.JdbcConvention;
import org.apache.calcite.interpreter.BindableConvention;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.TableScan;
import org.jspecify.annotations.Nullable;

/**
 * Leaves sub-queries to Calcite where one adapter can run them with their outer query. Adapters
 * know the joins that Calcite expands them into, and would have to send both sides to Sieve's.
 */
public final class Adapters {
  private Adapters() {}

  /** Whether all tables belong to one adapter that joins, and Calcite expands the tree rightly. */
  public static boolean isPushable(RelNode rel) {
    return liesInOneAdapter(rel) && StockShapes.areRightIn(rel);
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
    return liesInOneAdapter(rel) ? StockShapes.expand(rel) : null;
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
