package dev.sieve.optimizer.unnest;

import com.google.common.collect.Sets;
import dev.sieve.SieveConfig;
import dev.sieve.logical.PerRowJoin;
import dev.sieve.logical.Sources;
import dev.sieve.logical.Spool;
import dev.sieve.logical.Variables;
import dev.sieve.logical.context.Plans;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.core.Values;

/**
 * Keeps the rows of what a plan would read more often than its statement names it: a subtree that
 * unnesting or the builder of the plan has put in several places, and one that stands in a loop.
 *
 * <pre>
 * Join                          Join
 *   Filter(a)                     Spool(Filter(a))
 *   Join             becomes      Join
 *     b                             b
 *     Distinct                      Distinct
 *       Filter(a)                     the same Spool
 * </pre>
 *
 * <p>Two scans are the same only if they are one object, so a self-join is left as it is. A subtree
 * that depends on the current row or round of a loop cannot be kept, but its inputs can.
 */
final class SharedInputs {
  private final SieveConfig config;
  private final IdentityHashMap<RelNode, RelNode> merged = new IdentityHashMap<>();
  private final Map<List<?>, RelNode> byContent = new HashMap<>();
  private final IdentityHashMap<RelNode, Integer> visits = new IdentityHashMap<>();
  private final Set<RelNode> kept = Sets.newIdentityHashSet();
  private final IdentityHashMap<RelNode, RelNode> spooled = new IdentityHashMap<>();

  private SharedInputs(SieveConfig config) {
    this.config = config;
  }

  static RelNode spool(RelNode plan, SieveConfig config) {
    SharedInputs inputs = new SharedInputs(config);
    RelNode graph = inputs.merge(plan);
    inputs.mark(graph, false);
    return inputs.kept.isEmpty() ? plan : inputs.withSpools(graph);
  }

  /** Makes one node of those that do the same to the same inputs. */
  private RelNode merge(RelNode rel) {
    RelNode result = merged.get(rel);
    if (result == null) {
      RelNode node = Plans.mapInputs(rel, this::merge);
      result =
          node.getInputs().isEmpty() ? node : byContent.computeIfAbsent(content(node), key -> node);
      merged.put(rel, result);
    }
    return result;
  }

  /** The inputs come first, so that digests are compared only for nodes that share them. */
  private static List<?> content(RelNode rel) {
    return List.of(rel.getInputs().stream().map(RelNode::getId).toList(), new Digest(rel));
  }

  /** Calcite's own hash code of a node would walk all of its inputs. */
  private record Digest(RelNode rel) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Digest digest && rel.deepEquals(digest.rel);
    }

    @Override
    public int hashCode() {
      return rel.getRelTypeName().hashCode();
    }
  }

  private void mark(RelNode rel, boolean inLoop) {
    int count = visits.merge(rel, 1, Integer::sum);
    boolean keep = (inLoop || count > 1) && !(rel instanceof Values) && Variables.isClosed(rel);
    if (keep && !(rel instanceof Spool)) {
      kept.add(rel);
    }
    if (count > (keep ? 1 : 2)) {
      return;
    }
    // An adapter is asked for the rows of each outer row, rather than for its whole table.
    if (inLoop
        && !keep
        && rel instanceof Filter filter
        && !Sources.isLocal(rel)
        && !Variables.freeIn(List.of(filter.getCondition())).isEmpty()) {
      mark(filter.getInput(), false);
      return;
    }
    boolean loop =
        rel instanceof PerRowJoin || rel instanceof Correlate || rel instanceof RepeatUnion;
    for (int i = 0; i < rel.getInputs().size(); i++) {
      mark(rel.getInput(i), (inLoop && !keep) || (loop && i == 1));
    }
  }

  private RelNode withSpools(RelNode rel) {
    RelNode result = spooled.get(rel);
    if (result == null) {
      result = Plans.mapInputs(rel, this::withSpools);
      result = kept.contains(rel) ? Spool.of(result, config) : result;
      spooled.put(rel, result);
    }
    return result;
  }
}
