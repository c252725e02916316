package dev.sieve.codegen;

import com.google.common.collect.Sets;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Window;

/** Knows which fragments have a consumer that stops early, so that they must not read ahead. */
public final class EarlyStop {
  /** While a limit's input is implemented, the implementor's map holds the nodes that feed it. */
  private static final String KEY = "sieve.limited";

  private EarlyStop() {}

  /**
   * The fragments whose rows stream to the top of a node, with nothing that reads them all first.
   */
  public static List<RelNode> fragmentsFeeding(RelNode rel) {
    RelNode node = rel.stripped();
    if (!(node instanceof EnumerableRel)
        || node instanceof Aggregate
        || node instanceof Sort
        || node instanceof Window) {
      return List.of();
    }
    Stream<RelNode> below =
        node.getInputs().stream().flatMap(input -> fragmentsFeeding(input).stream());
    return (node instanceof SieveRel ? Stream.concat(Stream.of(node), below) : below).toList();
  }

  /** Implements a limit, telling the fragments that feed its input. */
  public static <T> T limiting(
      EnumerableRelImplementor implementor, RelNode input, Supplier<T> implementation) {

    Limited limited =
        (Limited)
            implementor.map.computeIfAbsent(KEY, key -> new Limited(Sets.newIdentityHashSet()));
    List<RelNode> added = fragmentsFeeding(input).stream().filter(limited.nodes()::add).toList();
    try {
      return implementation.get();
    } finally {
      // The entry stays, because stashed variables are named by the size of the map.
      added.forEach(limited.nodes()::remove);
    }
  }

  static boolean appliesTo(EnumerableRelImplementor implementor, RelNode top) {
    return implementor.map.get(KEY) instanceof Limited limited && limited.nodes().contains(top);
  }

  /** Whether a node reads a table of a {@code SELECT STREAM}, which may block at any row. */
  public static boolean isStream(RelNode rel) {
    RelOptTable table = rel.getTable();
    return (table != null && table.getQualifiedName().contains("(STREAM)"))
        || rel.getInputs().stream().anyMatch(EarlyStop::isStream);
  }

  private record Limited(Set<RelNode> nodes) {}
}
