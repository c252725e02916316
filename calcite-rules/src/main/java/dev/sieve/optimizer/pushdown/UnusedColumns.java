package dev.sieve.optimizer.pushdown;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.sieve.SieveConfig;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.PerRowJoin;
import dev.sieve.logical.PlanOwnership;
import dev.sieve.logical.Spool;
import dev.sieve.logical.SubQueryJoin;
import dev.sieve.logical.context.Phase;
import dev.sieve.logical.context.Plans;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Drops the columns that nothing uses, and merges projections. Unlike Calcite's field trimmer it
 * knows Sieve's nodes, and simplifies no expression.
 *
 * <pre>
 * Project(a.x)                     Project(a.x)
 *   Join(a.k = b.k)      becomes     Join(a.k = b.k)
 *     a                                Project(k, x) a
 *     b                                Project(k) b
 * </pre>
 */
public final class UnusedColumns {
  public static final Phase PHASE = new Phase("prune columns", UnusedColumns::rewrite);

  private UnusedColumns() {}

  private static RelNode rewrite(RelNode plan, SieveConfig config) {
    // Calcite's own trimmer stops at these nodes.
    boolean hasOwnJoins =
        Plans.anyNode(plan, node -> node instanceof SubQueryJoin || node instanceof PerRowJoin);
    return hasOwnJoins || PlanOwnership.isSieves(plan, config) ? prune(plan, config) : plan;
  }

  /** A spool keeps the columns that any of its uses needs, which a first pass finds. */
  private static RelNode prune(RelNode plan, SieveConfig config) {
    Map<Spool.Name, Spool> innerFirst = new LinkedHashMap<>();
    findSpools(plan, innerFirst);
    Map<Spool.Name, ImmutableBitSet> used = new HashMap<>();
    Function<Spool, ImmutableBitSet> usedOf =
        spool -> used.getOrDefault(spool.name(), ImmutableBitSet.of());
    if (!innerFirst.isEmpty()) {
      ColumnNarrowing trial =
          new ColumnNarrowing(
              Nodes.rex(plan),
              config,
              (spool, columns) -> {
                used.merge(spool.name(), columns, ImmutableBitSet::union);
                return Pruned.whole(spool);
              });
      trial.whole(plan);
      Lists.reverse(List.copyOf(innerFirst.values()))
          .forEach(spool -> trial.exactly(spool.getInput(), usedOf.apply(spool)));
    }
    Map<Spool.Name, Pruned> pruned = new HashMap<>();
    ColumnNarrowing pruner =
        new ColumnNarrowing(
            Nodes.rex(plan), config, (spool, columns) -> requireNonNull(pruned.get(spool.name())));
    for (Spool spool : innerFirst.values()) {
      Pruned input = pruner.exactly(spool.getInput(), usedOf.apply(spool));
      pruned.put(
          spool.name(),
          new Pruned(spool.copy(spool.getTraitSet(), List.of(input.rel())), input.fields()));
    }
    return pruner.whole(plan);
  }

  private static void findSpools(RelNode rel, Map<Spool.Name, Spool> found) {
    if (rel instanceof Spool spool && found.containsKey(spool.name())) {
      return;
    }
    rel.getInputs().forEach(input -> findSpools(input, found));
    if (rel instanceof Spool spool) {
      found.put(spool.name(), spool);
    }
  }
}
