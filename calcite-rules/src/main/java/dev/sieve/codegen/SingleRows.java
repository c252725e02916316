package dev.sieve.codegen;

import org.apache.calcite.rel.RelNode;

/**
 * Finds the nodes whose batches may have one row each: a host's table passes each row on as it
 * comes if the caller is waiting for it. A kernel's loop takes longer to start than generated code
 * takes for one row.
 */
public final class SingleRows {
  private SingleRows() {}

  public static boolean mayReach(Codegen codegen) {
    RelNode rel = codegen.current();
    return !Consumers.of(codegen.implementor(), rel).isDrained(rel)
        && !SieveRel.isColumnar(rel)
        && trickles(rel);
  }

  private static boolean trickles(RelNode rel) {
    return !Consumers.hasRowsAtHand(rel)
        && (!(rel instanceof SieveRel)
            || rel.getInputs().isEmpty()
            || rel.getInputs().stream().anyMatch(SingleRows::trickles));
  }
}
