package dev.sieve.remote;

import com.google.common.collect.Sets;
import dev.sieve.SieveConfig;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.Spool;
import dev.sieve.logical.Variables;
import dev.sieve.logical.context.Plans;
import dev.sieve.remote.product.Products;
import dev.sieve.remote.product.StatementLimits;
import dev.sieve.remote.run.RemoteDatabase;
import dev.sieve.remote.sql.StatementWriter;
import dev.sieve.remote.sql.Unwritable;
import dev.sieve.remote.text.RemoteDialect;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.Set;
import javax.sql.DataSource;
import org.apache.calcite.adapter.jdbc.JdbcSchema;
import org.apache.calcite.adapter.jdbc.JdbcTable;
import org.apache.calcite.adapter.jdbc.JdbcTableScan;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableModify;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableIntList;
import org.jspecify.annotations.Nullable;

/** Finds the database in which all tables of a tree lie, and whether it can be sent the tree. */
final class Databases {
  /** More constant rows than this stay local, from where they travel as join keys. */
  private static final int MAX_CONSTANT_ROWS = 1_000;

  /** Stands for every source that is no JDBC database. */
  private static final Object ELSEWHERE = new Object();

  private final SieveConfig config;

  private final IdentityHashMap<DataSource, RemoteDatabase> known = new IdentityHashMap<>();
  private final IdentityHashMap<RelNode, Set<Object>> sources = new IdentityHashMap<>();

  Databases(SieveConfig config) {

    this.config = config;
  }

  /** Schemas that share a data source lie in one database. */
  RemoteDatabase of(JdbcTable table) {
    JdbcSchema schema = table.jdbcSchema;
    StatementLimits limits =
        new StatementLimits(
            config.remoteListLimit(), config.remoteParameterLimit(), config.remoteSqlLimit());
    return known.computeIfAbsent(
        schema.getDataSource(),
        source ->
            new RemoteDatabase(
                Objects.requireNonNullElse(
                    table.jdbcSchemaName,
                    Objects.toString(table.jdbcCatalogName, Products.of(schema).toString())),
                source,
                RemoteDialect.of(schema, limits)));
  }

  /** The one database that has all tables of a tree and of its sub-queries, or null. */
  @Nullable RemoteDatabase of(RelNode rel) {
    Set<Object> all = sources(rel);
    return all.size() == 1 && all.iterator().next() instanceof RemoteDatabase database
        ? database
        : null;
  }

  /** Whether a tree reads no table of a database, and some other source. */
  boolean isOutside(RelNode rel, RemoteDatabase database) {
    return !sources(rel).isEmpty() && !sources(rel).contains(database);
  }

  /** The tree as its database would be sent it, or null if it cannot go there whole. */
  @Nullable RelNode sendable(RelNode rel) {
    RemoteDatabase database = of(rel);
    if (database == null || !Variables.freeIn(rel).isEmpty() || rel instanceof Spool) {
      return null;
    }
    RelNode tree = unwrap(rel);
    try {
      StatementWriter.query(tree, ImmutableIntList.identity(Nodes.width(tree)), database.dialect());
      return tree;
    } catch (Unwritable | UnsupportedOperationException e) {
      return null;
    }
  }

  /**
   * The tree with its claimed parts written out, and the spools that one statement has no need of.
   */
  private static RelNode unwrap(RelNode rel) {
    if (rel instanceof RemotePart part) {
      return part.tree();
    }
    RelNode plain = Nodes.mapSubQueries(Plans.mapInputs(rel, Databases::unwrap), Databases::unwrap);
    return plain instanceof Spool spool && !Nodes.any(spool, StatementWriter::mayVary)
        ? spool.getInput()
        : plain;
  }

  private Set<Object> sources(RelNode rel) {
    Set<Object> found = sources.get(rel);
    if (found == null) {
      found = findSources(rel);
      sources.put(rel, found);
    }
    return found;
  }

  private Set<Object> findSources(RelNode rel) {
    if (rel instanceof JdbcTableScan scan) {
      return Set.of(of(scan.jdbcTable));
    } else if (rel instanceof RemotePart part) {
      return sources(part.tree());
    } else if (rel instanceof Values values) {
      return values.getTuples().size() > MAX_CONSTANT_ROWS ? Set.of(ELSEWHERE) : Set.of();
    } else if (rel.getInputs().isEmpty() || rel instanceof TableModify) {
      return Set.of(ELSEWHERE);
    }
    Set<Object> all = Sets.newIdentityHashSet();
    rel.getInputs().forEach(input -> all.addAll(sources(input)));
    for (RexSubQuery query : Scalars.subQueries(Nodes.expressions(rel))) {
      if (!(query.isA(SqlKind.IN) && query.rel instanceof Values)) {
        all.addAll(sources(query.rel));
      }
    }
    return all;
  }
}
