package dev.sieve.codegen;

import org.apache.calcite.rel.RelNode;

/**
 * A leaf that a remote database answers. Its size is unknown whatever its estimate says, it holds a
 * connection from its first row to its last, and it sends the join filters that are published by
 * the time of its first row. It may be closed and opened again.
 */
public interface RemoteInput {
  /** Whether a physical tree reads from a remote database. */
  static boolean isIn(RelNode rel) {
    return rel.stripped() instanceof RemoteInput
        || rel.getInputs().stream().anyMatch(RemoteInput::isIn);
  }
}
