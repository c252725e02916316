package dev.sieve.optimizer.lists;

import dev.sieve.SieveConfig;
import dev.sieve.codegen.SieveRel;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.context.Plans;
import dev.sieve.logical.list.KeyedItems;
import dev.sieve.logical.list.ListOperator;
import dev.sieve.remote.RemoteRules;
import org.apache.calcite.adapter.enumerable.EnumerableTableScan;
import org.apache.calcite.adapter.jdbc.JdbcTableScan;
import org.apache.calcite.plan.volcano.RelSubset;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rel.rules.FilterTableScanRule;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLambda;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;

/**
 * Readies the lists of a logical plan for Calcite's planner. A list stays out of its sight, on a
 * set, unless an adapter might take it: then it becomes comparisons, which adapters know.
 */
final class LogicalLists extends FlatShuttle {
  /** The most values that an adapter is offered. Oracle takes no more, and others little more. */
  static final int MAX_OFFERED = 1_000;

  private final RelNode owner;
  private final SieveConfig config;

  private LogicalLists(RelNode owner, SieveConfig config) {
    this.owner = owner;
    this.config = config;
  }

  /** Rewrites a whole plan, with its sub-queries. */
  static RelNode rewrite(RelNode rel, SieveConfig config) {
    RelNode node = Plans.mapInputs(rel, input -> rewrite(input, config));
    return rewriteExpressions(node, config);
  }

  /** Rewrites one node. */
  static RelNode rewriteExpressions(RelNode rel, SieveConfig config) {
    return Nodes.accept(rel, new LogicalLists(rel, config));
  }

  /** Calcite compiles a lambda as a class of its own, which cannot reach a set. */
  @Override
  public RexNode visitLambda(RexLambda lambda) {
    RexNode body = lambda.getExpression().accept(new LeftLists(owner, "it is in a lambda"));
    return body.equals(lambda.getExpression())
        ? lambda
        : owner.getCluster().getRexBuilder().makeLambdaCall(body, lambda.getParameters());
  }

  @Override
  public RexNode visitCall(RexCall call) {
    return offer(super.visitCall(call));
  }

  @Override
  public RexNode visitSubQuery(RexSubQuery original) {
    RexSubQuery query = (RexSubQuery) super.visitSubQuery(original);
    RexNode list = ListSubQueryRule.toList(query, config);
    if (list != null) {
      return list.accept(this);
    }
    RelNode rel = rewrite(query.rel, config);
    return rel == query.rel ? query : query.clone(rel);
  }

  private RexNode offer(RexNode node) {
    ListOperator operator = ListOperator.of(node);
    if (operator == null) {
      return node;
    }
    KeyedItems list = operator.keyedBy((RexCall) node);
    boolean offered =
        list.items().values().size() <= MAX_OFFERED
            && list.canBeComparisons()
            && readsAdapter(owner);
    return offered
        ? operator.toComparisons(owner.getCluster().getRexBuilder(), (RexCall) node)
        : node;
  }

  /** Whether a table under this node may have a way to filter its rows. */
  private static boolean readsAdapter(RelNode rel) {
    RelNode node = rel instanceof RelSubset subset ? subset.getOriginal() : rel.stripped();
    if (node instanceof TableScan scan) {
      boolean plain =
          scan instanceof LogicalTableScan
              || scan instanceof EnumerableTableScan
              || scan instanceof SieveRel
              || (scan instanceof JdbcTableScan && RemoteRules.mayClaim(scan.getCluster()));
      return !plain || FilterTableScanRule.test(scan);
    }
    return node != null && node.getInputs().stream().anyMatch(LogicalLists::readsAdapter);
  }
}
