package dev.sieve.remote;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.context.Plans;
import dev.sieve.remote.product.Capability;
import dev.sieve.remote.run.RemoteDatabase;
import dev.sieve.remote.subquery.GroupedJoins;
import dev.sieve.remote.subquery.PerRowSubQueries;
import dev.sieve.remote.subquery.StockShapes;
import java.util.Objects;
import org.apache.calcite.adapter.jdbc.JdbcTableScan;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/**
 * Claims for their databases the parts of a plan that have sub-queries, before those are unnested,
 * and a statement that lies in one database as a whole.
 *
 * <pre>
 * Join                                        Join
 *   Filter(k IN (SELECT ... r.tiny))    =&gt;      RemotePart
 *     Scan(r.fact)                              Scan(local)
 *   Scan(local)
 * </pre>
 */
final class SubQueryClaim {
  private final Databases databases;

  SubQueryClaim(Databases databases) {
    this.databases = databases;
  }

  RelNode claimWhole(RelNode plan) {
    RelNode tree = sendable(plan);
    return tree != null ? new RemotePart(tree) : claim(plan);
  }

  RelNode claim(RelNode rel) {
    if (!Nodes.any(rel, JdbcTableScan.class::isInstance)) {
      return rel;
    }
    boolean nests = RemoteRules.hasSubQuery(rel);
    RelNode tree = sendable(rel);
    if (tree != null) {
      return nests ? new RemotePart(tree) : rel;
    }
    RelNode sunk = PredicateSink.rewrite(rel, databases);
    return Nodes.mapSubQueries(Plans.mapInputs(sunk, this::claim), this::claim);
  }

  /**
   * The tree as its database is to get it, with joins for the sub-queries that it lacks or is slow
   * on.
   */
  private @Nullable RelNode sendable(RelNode rel) {
    RelNode tree = databases.sendable(rel);
    RemoteDatabase database = databases.of(rel);
    if (database == null || !RemoteRules.hasSubQuery(rel)) {
      return tree;
    }
    if (tree == null) {
      return database.dialect().has(Capability.CORRELATION) ? null : expanded(rel);
    } else if (!PerRowSubQueries.areIn(tree, database.dialect())) {
      return tree;
    }
    RelNode grouped =
        Objects.requireNonNullElse(
            databases.sendable(GroupedJoins.rewrite(tree, database.dialect())), tree);
    return PerRowSubQueries.areIn(grouped, database.dialect())
        ? Objects.requireNonNullElse(expanded(grouped), grouped)
        : grouped;
  }

  /** The tree as Calcite expands it, or null if that is wrong or cannot be sent. */
  private @Nullable RelNode expanded(RelNode rel) {
    RelNode joins = StockShapes.expand(rel);
    return joins == null ? null : databases.sendable(joins);
  }
}
