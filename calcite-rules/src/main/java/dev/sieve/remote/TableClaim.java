package dev.sieve.remote;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import dev.sieve.SieveConfig;
import dev.sieve.logical.DeepShuttle;
import dev.sieve.logical.Fallibility;
import dev.sieve.logical.JoinParts;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.PerRowJoin;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.Spool;
import dev.sieve.logical.Variables;
import dev.sieve.remote.run.RemoteDatabase;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexNode;

/**
 * Turns each largest part of a logical plan that one database can run into a scan, once filters are
 * pushed and joins are ordered.
 *
 * <pre>
 * Join                                Join
 *   Join                        =&gt;      SieveRemoteScan(SELECT ... FROM fact JOIN dim ...)
 *     Scan(r.fact)                      Scan(local)
 *     Filter, Scan(r.dim)
 *   Scan(local)
 * </pre>
 */
final class TableClaim {
  private final Databases databases;
  private final SieveConfig config;

  /** Whether a part that Calcite's adapter can take is left to it, to be matched with views. */
  private final boolean sparing;

  /** A spool stands in several places, and is claimed once. */
  private final IdentityHashMap<RelNode, RelNode> spools = new IdentityHashMap<>();

  TableClaim(Databases databases, SieveConfig config, boolean sparing) {
    this.databases = databases;
    this.config = config;
    this.sparing = sparing;
  }

  RelNode claim(RelNode rel) {
    return claim(rel, false, false);
  }

  /**
   * Claims the parts of a tree.
   *
   * @param asSet whether the consumer ignores duplicate rows
   * @param perRow whether the tree runs again for each row of another
   */
  private RelNode claim(RelNode rel, boolean asSet, boolean perRow) {
    if (rel instanceof Spool) {
      if (!spools.containsKey(rel)) {
        spools.put(rel, Nodes.mapInputs(rel, this::claim));
      }
      return requireNonNull(spools.get(rel));
    }
    RemoteDatabase database = databases.of(rel);
    // The adapter binds an outer row's values as parameters. It is left only a whole part, since it
    // would also take nodes above that no database can run.
    boolean adapters = sparing || (perRow && database != null && lacksOnlyOuterValues(rel));
    if (adapters
        && !Nodes.any(rel, RemotePart.class::isInstance)
        && !Nodes.any(rel, RemoteRules::hasList)) {
      return rel;
    }
    RelNode tree = databases.sendable(rel);
    if (tree != null && database != null) {
      RelNode distinct = asSet ? DistinctRows.of(tree, database.dialect()) : tree;
      return new LongLists(database, config).scan(tree, distinct);
    }
    JoinParts join = JoinParts.of(rel);
    RelNode keyed = join == null ? rel : ComputedKeys.project(join, databases);
    if (keyed != rel) {
      return claim(keyed, false, perRow);
    }
    RelNode node = rel instanceof Filter filter ? splitFilter(filter) : rel;
    List<RelNode> inputs = new ArrayList<>();
    for (RelNode input : node.getInputs()) {
      boolean repeated =
          inputs.size() == 1 && (node instanceof PerRowJoin || node instanceof Correlate);
      inputs.add(
          claim(
              input,
              ignoresDuplicates(node, inputs.size()),
              (perRow && database == null) || repeated));
    }
    RelNode claimed =
        inputs.equals(node.getInputs()) ? node : node.copy(node.getTraitSet(), inputs);
    return Nodes.mapSubQueries(claimed, query -> claim(query, false, true));
  }

  /** Puts the conjuncts that the database can test in a filter of their own, beneath the others. */
  private RelNode splitFilter(Filter filter) {
    RelNode input = filter.getInput();
    List<RexNode> sent = new ArrayList<>();
    List<RexNode> kept = new ArrayList<>();
    for (RexNode conjunct :
        databases.of(input) == null
            ? List.<RexNode>of()
            : RelOptUtil.conjunctions(filter.getCondition())) {
      boolean unguarded = kept.isEmpty() || Fallibility.of(conjunct) != Fallibility.KNOWN;
      boolean sendable =
          unguarded
              && Scalars.isMovable(conjunct)
              && databases.sendable(Nodes.filter(input, List.of(conjunct))) != null;
      (sendable ? sent : kept).add(conjunct);
    }
    return sent.isEmpty() || kept.isEmpty()
        ? filter
        : Nodes.filter(
            Nodes.filter(input, sent), kept, ImmutableSet.copyOf(filter.getVariablesSet()));
  }

  private static boolean ignoresDuplicates(RelNode rel, int input) {
    JoinParts join = JoinParts.of(rel);
    if (join != null) {
      JoinRelType type = join.type();
      return input == 1
          && (type == JoinRelType.SEMI || type == JoinRelType.ANTI || type == JoinRelType.LEFT_MARK)
          && join.conditions().stream().allMatch(Scalars::isPure);
    }
    return rel instanceof SetOp operation && !operation.all;
  }

  private boolean lacksOnlyOuterValues(RelNode rel) {
    List<RexFieldAccess> free = Variables.freeIn(rel);
    DeepShuttle asParameters =
        new DeepShuttle() {
          @Override
          public RexNode visitFieldAccess(RexFieldAccess access) {
            return free.contains(access)
                ? new RexDynamicParam(access.getType(), 0)
                : super.visitFieldAccess(access);
          }
        };
    return !free.isEmpty() && databases.sendable(asParameters.applyToTree(rel)) != null;
  }
}
