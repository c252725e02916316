package dev.sieve.remote.operator;

import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.type.ReturnTypes;

/** Marks the place in a remote query where a join's keys are tested, once they are known. */
public final class KeyTest extends SqlSpecialOperator {
  private final int slot;

  /** The slot is that of a {@link KeyPlaceholder}. */
  public KeyTest(int slot) {
    super(
        "JOIN_KEYS_" + slot,
        SqlKind.OTHER,
        MDX_PRECEDENCE,
        true,
        ReturnTypes.BOOLEAN_NULLABLE,
        null,
        null);
    this.slot = slot;
  }

  public int slot() {
    return slot;
  }
}
