package dev.sieve.remote;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.context.Plans;
import dev.sieve.remote.run.RemoteDatabase;
import dev.sieve.remote.text.Capability;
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
    RelNode tree = databases.sendable(plan);
    return tree != null ? new RemotePart(tree) : claim(plan);
  }

  RelNode claim(RelNode rel) {
    if (!Nodes.any(rel, JdbcTableScan.class::isInstance)) {
      return rel;
    }
    boolean nests = RemoteRules.hasSubQuery(rel);
    RelNode tree = databases.sendable(rel);
    if (tree == null && nests) {
      tree = asJoins(rel);
    }
    if (tree != null) {
      return nests ? new RemotePart(tree) : rel;
    }
    RelNode sunk = PredicateSink.rewrite(rel, databases);
    return Nodes.mapSubQueries(Plans.mapInputs(sunk, this::claim), this::claim);
  }

  /** The tree as Calcite expands it, for a database that is not known to take its sub-queries. */
  private @Nullable RelNode asJoins(RelNode rel) {
    RemoteDatabase database = databases.of(rel);
    boolean needed = database != null && !database.dialect().has(Capability.CORRELATION);
    RelNode expanded = needed ? Adapters.expandIfRight(rel) : null;
    return expanded == null ? null : databases.sendable(expanded);
  }
}
