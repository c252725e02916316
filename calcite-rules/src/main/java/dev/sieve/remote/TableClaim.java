package dev.sieve.remote;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import dev.sieve.SieveConfig;
import dev.sieve.logical.JoinParts;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.PerRowJoin;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.Spool;
import dev.sieve.logical.Variables;
import dev.sieve.logical.context.Plans;
import dev.sieve.remote.run.RemoteDatabase;
import dev.sieve.scalar.Fallibility;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.calcite.adapter.jdbc.JdbcTableScan;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinInfo;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.mapping.Mappings;
import org.jspecify.annotations.Nullable;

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

  /** The variables of the joins that run the tree in hand again for each of their rows. */
  private final Set<CorrelationId> outerRows = new HashSet<>();

  TableClaim(Databases databases, SieveConfig config, boolean sparing) {
    this.databases = databases;
    this.config = config;
    this.sparing = sparing;
  }

  RelNode claim(RelNode rel) {
    return claim(rel, false);
  }

  /**
   * Claims the parts of a tree.
   *
   * @param asSet whether the consumer ignores duplicate rows
   */
  private RelNode claim(RelNode rel, boolean asSet) {
    if (rel instanceof Spool) {
      if (!spools.containsKey(rel)) {
        spools.put(rel, Plans.mapInputs(rel, this::claim));
      }
      return requireNonNull(spools.get(rel));
    }
    RemoteDatabase database = databases.of(rel);
    RelNode tree = database == null ? null : sendable(rel);
    if (tree != null && database != null) {
      if (sparing
          && !Nodes.any(rel, node -> node instanceof RemotePart || RemoteRules.hasList(node))) {
        return rel;
      }
      RelNode distinct = asSet ? DistinctRows.of(tree, database.dialect()) : tree;
      return Variables.freeIn(rel).isEmpty()
          ? new LongLists(database, config).scan(tree, distinct)
          : new SieveRemoteScan(distinct, database, null, config);
    } else if (sparing && !Nodes.expressions(rel).isEmpty() && database != null) {
      // The adapter would send this node too.
      return new TableClaim(databases, config, false).claim(rel);
    } else if (!Nodes.any(
        rel, node -> node instanceof JdbcTableScan || node instanceof RemotePart)) {
      return rel;
    } else if (rel instanceof Sort sort) {
      RelNode limited = new LimitDescent(databases).rewrite(sort);
      return Plans.mapInputs(limited, this::claim);
    }
    JoinParts join = JoinParts.of(rel);
    RelNode keyed = join == null ? rel : ComputedKeys.project(join, databases);
    if (keyed != rel) {
      return claim(keyed);
    }
    RelNode node = split(rel);
    // The database still makes the comparisons in what it cannot compute as a whole.
    RelNode sunk =
        database == null || RemoteRules.hasSubQuery(rel)
            ? node
            : PredicateSink.rewrite(node, databases);
    if (sunk != node) {
      return claim(sunk);
    }
    List<RelNode> inputs = new ArrayList<>();
    for (RelNode input : node.getInputs()) {
      Set<CorrelationId> bound =
          node instanceof PerRowJoin && inputs.size() == 1 ? node.getVariablesSet() : Set.of();
      outerRows.addAll(bound);
      inputs.add(claim(input, ignoresDuplicates(node, inputs.size())));
      outerRows.removeAll(bound);
    }
    RelNode claimed = Nodes.mapSubQueries(Plans.withInputs(node, inputs), this::claim);
    return join == null ? claimed : MixedValues.checkUntyped(claimed);
  }

  private @Nullable RelNode sendable(RelNode rel) {
    return databases.sendable(outerRows.isEmpty() ? rel : OuterParameter.bind(rel, outerRows));
  }

  /** Moves what the database can do of a node into a node beneath it. */
  private RelNode split(RelNode rel) {
    if (rel instanceof Project project
        && project.containsOver()
        && Scalars.subQueries(project.getProjects()).isEmpty()
        && databases.of(rel) != null) {
      return overUsedColumns(project);
    }
    if (rel instanceof LogicalJoin join
        && join.getJoinType() == JoinRelType.INNER
        && join.getVariablesSet().isEmpty()
        && databases.of(rel) != null) {
      return splitJoin(join);
    }
    return rel instanceof Filter filter ? splitFilter(filter) : rel;
  }

  /** Tests above a join what the database cannot, if that leaves the database a key to join on. */
  private RelNode splitJoin(Join join) {
    Join product =
        join.copy(
            join.getTraitSet(),
            Nodes.rex(join).makeLiteral(true),
            join.getLeft(),
            join.getRight(),
            JoinRelType.INNER,
            false);
    if (splitFilter(LogicalFilter.create(product, join.getCondition())) instanceof Filter rest
        && rest.getInput() instanceof Filter sent
        && !JoinInfo.of(join.getLeft(), join.getRight(), sent.getCondition()).leftKeys.isEmpty()) {
      return rest.copy(
          rest.getTraitSet(),
          List.of(
              product.copy(
                  join.getTraitSet(),
                  sent.getCondition(),
                  join.getLeft(),
                  join.getRight(),
                  JoinRelType.INNER,
                  false)));
    }
    return join;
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
              && Scalars.isDeterministic(conjunct)
              && !Scalars.hasSubQuery(conjunct)
              && sendable(Nodes.filter(input, List.of(conjunct))) != null;
      (sendable ? sent : kept).add(conjunct);
    }
    return sent.isEmpty() || kept.isEmpty()
        ? filter
        : Nodes.filter(
            Nodes.filter(input, sent), kept, ImmutableSet.copyOf(filter.getVariablesSet()));
  }

  /**
   * Calcite's window reads all the columns of its input, so it is given only those that it uses.
   */
  private static RelNode overUsedColumns(Project project) {
    RelNode input = project.getInput();
    List<Integer> used = RelOptUtil.InputFinder.bits(project.getProjects(), null).asList();
    if (used.isEmpty() || used.size() == Nodes.width(input)) {
      return project;
    }
    return project.copy(
        project.getTraitSet(),
        Nodes.project(input, used.stream().map(field -> Nodes.field(input, field)).toList()),
        RexUtil.apply(Mappings.target(used, Nodes.width(input)), project.getProjects()),
        project.getRowType());
  }

  private static boolean ignoresDuplicates(RelNode rel, int input) {
    JoinParts join = JoinParts.of(rel);
    if (join != null) {
      JoinRelType type = join.type();
      return input == 1
          && (type == JoinRelType.SEMI || type == JoinRelType.ANTI || type == JoinRelType.LEFT_MARK)
          && join.conditions().stream().allMatch(Scalars::isDeterministic);
    }
    return rel instanceof SetOp operation && !operation.all;
  }
}
