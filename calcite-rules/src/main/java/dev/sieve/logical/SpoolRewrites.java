package dev.sieve.logical;

import dev.sieve.logical.context.Plans;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;

/** Lets one pass over a plan rewrite each spool's input once, however many places the spool has. */
public final class SpoolRewrites {
  private final Map<Spool.Name, RelNode> done = new HashMap<>();

  /** The spool over its rewritten input, which is the same node for all copies of the spool. */
  public RelNode rewrite(Spool spool, UnaryOperator<RelNode> function) {
    RelNode rewritten = done.get(spool.name());
    if (rewritten == null) {
      rewritten = Plans.mapInputs(spool, function);
      done.put(spool.name(), rewritten);
    }
    return rewritten;
  }
}
