package dev.sieve.remote.sql;

import dev.sieve.remote.text.KeyPlaceholder;
import dev.sieve.remote.text.Placeholder;
import dev.sieve.remote.text.SqlTemplate;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.type.ReturnTypes;

/** Marks the place in a remote query where a join's keys are tested, once they are known. */
public final class KeyTest extends SqlSpecialOperator {
  private final int slot;
  private final RelDataType keyType;
  private final boolean rounded;

  /** The parameters are those of a {@link dev.sieve.remote.text.KeyPlaceholder}. */
  public KeyTest(int slot, RelDataType keyType, boolean rounded) {
    super(
        "JOIN_KEYS_" + slot,
        SqlKind.OTHER,
        MDX_PRECEDENCE,
        true,
        ReturnTypes.BOOLEAN_NULLABLE,
        null,
        null);
    this.slot = slot;
    this.keyType = keyType;
    this.rounded = rounded;
  }

  Placeholder on(SqlTemplate key) {
    return new KeyPlaceholder(slot, key, keyType, rounded);
  }
}
