package dev.sieve.remote;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveConfig;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.PlanOwnership;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.context.Phase;
import dev.sieve.logical.context.PlanningContext;
import dev.sieve.logical.context.Plans;
import dev.sieve.logical.list.ListOperator;
import dev.sieve.remote.run.RemoteDatabase;
import dev.sieve.remote.sql.Unwritable;
import dev.sieve.runtime.SieveException;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.jdbc.JdbcConvention;
import org.apache.calcite.adapter.jdbc.JdbcTable;
import org.apache.calcite.adapter.jdbc.JdbcTableScan;
import org.apache.calcite.adapter.jdbc.JdbcToEnumerableConverter;
import org.apache.calcite.adapter.jdbc.JdbcToEnumerableConverterRule;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableModify;

/** The phases that send work to JDBC databases. */
public final class RemoteRules {
  public static final Phase CLAIM = new Phase("claim remote parts", RemoteRules::claim);
  public static final Phase CLAIM_REST = new Phase("claim remote tables", RemoteRules::claimRest);
  public static final Phase SCAN = new Phase("scan remote parts", RemoteRules::scan);

  private RemoteRules() {}

  /** Whether these phases run, and so will send the lists on JDBC tables. */
  public static boolean mayClaim(RelOptCluster cluster) {
    PlanningContext.Goal goal = PlanningContext.of(cluster).goal();
    return goal != null && goal.traits().getConvention() == EnumerableConvention.INSTANCE;
  }

  /** Whether a plan reads or changes a JDBC table, and these phases will write its SQL. */
  public static boolean isRemote(RelNode plan) {
    return mayClaim(plan.getCluster())
        && Nodes.any(
            plan,
            rel ->
                rel instanceof JdbcTableScan
                    || rel instanceof RemotePart
                    || rel instanceof SieveRemoteModify
                    || isChange(rel));
  }

  private static boolean isChange(RelNode rel) {
    return rel instanceof TableModify change && change.getTable().unwrap(JdbcTable.class) != null;
  }

  private static RelNode claim(RelNode given, SieveConfig config) {
    if (!isRemote(given)) {
      return given;
    }
    Databases databases = new Databases(config);
    SubQueryClaim parts = new SubQueryClaim(databases);
    if (isChange(given)) {
      return Plans.mapInputs(
          modify((TableModify) given, databases, config),
          input -> parts.claim(UuidComparisons.rewrite(input, databases)));
    }
    RelNode plan = UuidComparisons.rewrite(given, databases);
    return mayUseViews(plan) ? parts.claim(plan) : parts.claimWhole(plan);
  }

  private static RelNode modify(TableModify change, Databases databases, SieveConfig config) {
    try {
      return SieveRemoteModify.of(change, databases, config);
    } catch (Unwritable e) {
      throw new SieveException(
          SieveException.Reason.BAD_INPUT,
          "A change of "
              + String.join(".", change.getTable().getQualifiedName())
              + " must go to its database as one statement, which cannot hold "
              + e.getMessage());
    }
  }

  private static RelNode claimRest(RelNode plan, SieveConfig config) {
    if (!isRemote(plan)) {
      return plan;
    }
    boolean views = PlanOwnership.mayUseView(plan);
    RelNode claimed = new TableClaim(new Databases(config), config, views).claim(plan);
    if (!Nodes.any(claimed, JdbcTableScan.class::isInstance) && !views) {
      // A change registers the adapter's rules, which would send it the statement's VALUES.
      plan.getCluster().getPlanner().getRules().stream()
          .filter(
              rule ->
                  rule.getOutConvention() instanceof JdbcConvention
                      || rule instanceof JdbcToEnumerableConverterRule)
          .forEach(PlanningContext.of(plan.getCluster())::withdrawRule);
    }
    return withLogicalRoot(claimed);
  }

  /** Calcite's program refuses a root that is physical already, or that it can trim down to one. */
  private static RelNode withLogicalRoot(RelNode rel) {
    if (rel instanceof SieveRemoteScan) {
      return rel.copy(rel.getTraitSet().replace(Convention.NONE), List.of());
    }
    return rel instanceof Project ? Plans.mapInputs(rel, RemoteRules::withLogicalRoot) : rel;
  }

  /** Takes over what Calcite's adapter has planned where views were to be matched. */
  private static RelNode scan(RelNode plan, SieveConfig config) {
    return mayClaim(plan.getCluster())
            && Plans.anyNode(plan, JdbcToEnumerableConverter.class::isInstance)
        ? replaceConverters(plan, new Databases(config), config)
        : plan;
  }

  private static RelNode replaceConverters(RelNode rel, Databases databases, SieveConfig config) {
    if (!(rel instanceof JdbcToEnumerableConverter converter)) {
      return Plans.mapInputs(rel, input -> replaceConverters(input, databases, config));
    }
    RelNode tree = databases.sendable(converter.getInput());
    RemoteDatabase database = databases.of(converter.getInput());
    return tree == null || database == null
        ? rel
        : new SieveRemoteScan(tree, database, null, config);
  }

  /** Views and lattices are matched with the nodes of a plan, which a scan would hide. */
  static boolean mayUseViews(RelNode plan) {
    PlanningContext.Goal goal = requireNonNull(PlanningContext.of(plan.getCluster()).goal());
    return !goal.lattices().isEmpty() || PlanOwnership.mayUseView(plan);
  }

  static boolean hasSubQuery(RelNode tree) {
    return Plans.anyNode(tree, rel -> !Scalars.subQueries(Nodes.expressions(rel)).isEmpty());
  }

  static boolean hasList(RelNode rel) {
    return Nodes.expressions(rel).stream().anyMatch(ListOperator::isIn);
  }
}
