package dev.sieve.sql.converter;

import dev.sieve.SieveConfig;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.Spool;
import dev.sieve.logical.Variables;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Sample;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlNode;

/**
 * Gives each use of a WITH table the same rows, though it has RAND or a sample.
 *
 * <p>The fault: Calcite converts the table again for each use, and each copy draws its own numbers.
 * Here the copies go beneath one {@link Spool}.
 */
public final class VolatileTables {
  private final SieveConfig config;
  private final IdentityHashMap<SqlNode, Spool> spools = new IdentityHashMap<>();

  public VolatileTables(SieveConfig config) {
    this.config = config;
  }

  /** Returns what stands for one of several uses of a table. */
  public RelNode share(SqlNode table, RelNode rows) {
    if (!isVolatile(rows) || readsOuterRow(rows)) {
      return rows;
    }
    Spool first = spools.computeIfAbsent(table, key -> Spool.of(rows, config));
    return first.copy(first.getTraitSet(), List.of(rows));
  }

  private static boolean isVolatile(RelNode rel) {
    if (rel instanceof Spool) {
      return false;
    }
    List<RexNode> expressions = Nodes.expressions(rel);
    return rel instanceof Sample
        || !expressions.stream().allMatch(VariableBinder::isDeterministic)
        || rel.getInputs().stream().anyMatch(VolatileTables::isVolatile)
        || Scalars.subQueries(expressions).stream().anyMatch(query -> isVolatile(query.rel));
  }

  /** Such a table is another one for each outer row, and in each round of a recursion. */
  private static boolean readsOuterRow(RelNode rows) {
    return !Variables.isClosed(rows) || OuterReferences.areFreeIn(rows);
  }
}
