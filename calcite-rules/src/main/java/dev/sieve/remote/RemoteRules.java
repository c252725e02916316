package dev.sieve.remote;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveConfig;
import dev.sieve.list.ListOperator;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.plan.Phase;
import dev.sieve.plan.PlanningContext;
import dev.sieve.plan.Plans;
import dev.sieve.remote.run.RemoteDatabase;
import dev.sieve.remote.sql.Unwritable;
import dev.sieve.runtime.SieveException;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.jdbc.JdbcTable;
import org.apache.calcite.adapter.jdbc.JdbcTableScan;
import org.apache.calcite.adapter.jdbc.JdbcToEnumerableConverter;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.TableModify;
import org.apache.calcite.rel.core.TableScan;
import org.jspecify.annotations.Nullable;

/** The phases that send work to JDBC databases. */
public final class RemoteRules {
  public static final Phase CLAIM = new Phase("claim remote parts", RemoteRules::claim);
  public static final Phase CLAIM_REST = new Phase("claim remote tables", RemoteRules::claimRest);
  public static final Phase SCAN = new Phase("scan remote parts", RemoteRules::scan);

  /** What the first phase leaves for the later ones. */
  private static final class Claim {
    /** Null if the statement is left to Calcite's adapter. */
    @Nullable Databases databases;
  }

  private RemoteRules() {}

  /** Whether Sieve, and not Calcite's adapter, writes the SQL for the statement's JDBC tables. */
  public static boolean isClaimed(RelOptCluster cluster) {
    return PlanningContext.of(cluster).fact(Claim.class, Claim::new).databases != null;
  }

  private static RelNode claim(RelNode plan, SieveConfig config) {
    PlanningContext context = PlanningContext.of(plan.getCluster());
    Claim claim = context.fact(Claim.class, Claim::new);
    claim.databases = null;
    TableModify change =
        plan instanceof TableModify modify && modify.getTable().unwrap(JdbcTable.class) != null
            ? modify
            : null;
    if (requireNonNull(context.goal()).traits().getConvention() != EnumerableConvention.INSTANCE
        || (change == null && !Nodes.any(plan, JdbcTableScan.class::isInstance))
        || (change != null && change.isMerge())
        || !concernsSieve(plan, change != null, config)) {
      return plan;
    }
    Databases databases = new Databases(config);
    claim.databases = databases;
    SubQueryClaim parts = new SubQueryClaim(databases);
    if (change != null) {
      return Nodes.mapInputs(modify(change, databases, config), parts::claim);
    }
    return mayUseViews(context) ? parts.claim(plan) : parts.claimWhole(plan);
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
    PlanningContext context = PlanningContext.of(plan.getCluster());
    Databases databases = context.fact(Claim.class, Claim::new).databases;
    return databases == null
        ? plan
        : new TableClaim(databases, config, mayUseViews(context)).claim(plan);
  }

  /** Takes over what Calcite's adapter has planned beneath a join, so that keys reach it too. */
  private static RelNode scan(RelNode plan, SieveConfig config) {
    Databases databases =
        PlanningContext.of(plan.getCluster()).fact(Claim.class, Claim::new).databases;
    return databases == null
            || !Plans.anyNode(plan, rel -> rel instanceof Join && rel instanceof EnumerableRel)
        ? plan
        : replaceConverters(plan, databases, config);
  }

  private static RelNode replaceConverters(RelNode rel, Databases databases, SieveConfig config) {
    if (!(rel instanceof JdbcToEnumerableConverter converter)) {
      return Nodes.mapInputs(rel, input -> replaceConverters(input, databases, config));
    }
    RelNode tree = databases.sendable(converter.getInput());
    RemoteDatabase database = databases.of(converter.getInput());
    return tree == null || database == null
        ? rel
        : new SieveRemoteScan(tree, database, null, config);
  }

  /** Calcite's adapter sends a plain query of one table whole, and as it was written. */
  private static boolean concernsSieve(RelNode plan, boolean change, SieveConfig config) {
    if (!config.joins()) {
      return config.lists() && !hasSubQuery(plan) && Nodes.any(plan, RemoteRules::hasList);
    }
    return hasSubQuery(plan)
        || Nodes.any(
            plan,
            rel ->
                rel.getInputs().size() > 1
                    || (rel instanceof Aggregate aggregate && !Aggregate.isSimple(aggregate))
                    || (change && rel instanceof TableScan && !(rel instanceof JdbcTableScan))
                    || (config.lists() && hasList(rel)));
  }

  private static boolean mayUseViews(PlanningContext context) {
    return !requireNonNull(context.goal()).views().isEmpty();
  }

  static boolean hasSubQuery(RelNode tree) {
    return Plans.anyNode(tree, rel -> !Scalars.subQueries(Nodes.expressions(rel)).isEmpty());
  }

  static boolean hasList(RelNode rel) {
    return Nodes.expressions(rel).stream().anyMatch(ListOperator::isIn);
  }
}
