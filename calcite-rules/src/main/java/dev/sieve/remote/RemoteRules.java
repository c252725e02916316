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
import dev.sieve.remote.sql.StatementWriter;
import dev.sieve.remote.sql.Unwritable;
import dev.sieve.runtime.SieveException;
import java.util.List;
import java.util.Set;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.jdbc.JdbcTable;
import org.apache.calcite.adapter.jdbc.JdbcTableScan;
import org.apache.calcite.adapter.jdbc.JdbcToEnumerableConverter;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableModify;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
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

  /** Whether these phases run, and so will send the lists on JDBC tables. */
  public static boolean mayClaim(RelOptCluster cluster) {
    PlanningContext.Goal goal = PlanningContext.of(cluster).goal();
    return goal != null && goal.traits().getConvention() == EnumerableConvention.INSTANCE;
  }

  /** Whether Sieve, and not Calcite's adapter, writes the SQL for the statement's JDBC tables. */
  static boolean isClaimed(RelOptCluster cluster) {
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
    if (!mayClaim(plan.getCluster())
        || (change == null && !Nodes.any(plan, JdbcTableScan.class::isInstance))) {
      return plan;
    }
    Databases databases = new Databases(config, Nodes.any(plan, FineTimeMeetings::areIn));
    if (!needsSieve(plan, change != null, config) && !goesWhole(plan, databases, config)) {
      return plan;
    }
    claim.databases = databases;
    SubQueryClaim parts = new SubQueryClaim(databases);
    if (change != null) {
      return Plans.mapInputs(modify(change, databases, config), parts::claim);
    }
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
    PlanningContext context = PlanningContext.of(plan.getCluster());
    Databases databases = context.fact(Claim.class, Claim::new).databases;
    return databases == null
        ? plan
        : withLogicalRoot(new TableClaim(databases, config, mayUseViews(plan)).claim(plan));
  }

  /** Calcite's program refuses a root that is physical already, or that it can trim down to one. */
  private static RelNode withLogicalRoot(RelNode rel) {
    if (rel instanceof SieveRemoteScan) {
      return rel.copy(rel.getTraitSet().replace(Convention.NONE), List.of());
    }
    return rel instanceof Project ? Plans.mapInputs(rel, RemoteRules::withLogicalRoot) : rel;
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
      return Plans.mapInputs(rel, input -> replaceConverters(input, databases, config));
    }
    RelNode tree = databases.sendable(converter.getInput());
    RemoteDatabase database = databases.of(converter.getInput());
    return tree == null || database == null
        ? rel
        : new SieveRemoteScan(tree, database, null, config);
  }

  /** Whether a plan has something that Calcite's adapter may leave behind, or get wrong. */
  private static boolean needsSieve(RelNode plan, boolean change, SieveConfig config) {
    if (!config.joins()) {
      return Nodes.any(plan, RemoteRules::hasList);
    }
    return hasSubQuery(plan)
        || Nodes.any(
            plan,
            rel ->
                rel.getInputs().size() > 1
                    || (rel instanceof Project project && project.containsOver())
                    || (change && rel instanceof TableScan && !(rel instanceof JdbcTableScan))
                    || Nodes.expressions(rel).stream()
                        .anyMatch(StatementWriter::callsLocalFunction));
  }

  /** A grouping or a short list is claimed only with its whole query, so the adapter loses none. */
  private static boolean goesWhole(RelNode plan, Databases databases, SieveConfig config) {
    RexUtil.RexFinder shortList = RexUtil.find(Set.of(SqlKind.OR, SqlKind.SEARCH));
    return config.joins()
        && config.lists()
        && !mayUseViews(plan)
        && Plans.anyNode(
            plan, rel -> rel instanceof Aggregate || shortList.anyContain(Nodes.expressions(rel)))
        && databases.sendable(plan) != null;
  }

  /** Calcite matches views and lattices with the nodes of a plan, which a scan would hide. */
  private static boolean mayUseViews(RelNode plan) {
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
