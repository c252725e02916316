package dev.sieve.remote.operator;

import dev.sieve.remote.text.RemoteDialect;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.ReturnTypes;

/**
 * A function that tells strings apart and orders them by their characters, whatever their
 * collation.
 */
public final class ExactText extends SqlFunction {
  public static final ExactText INSTANCE = new ExactText();

  public static boolean isKnownTo(RemoteDialect dialect) {
    return dialect.product().lists("EXACT_TEXT(_)");
  }

  private ExactText() {
    super(
        "EXACT_TEXT",
        SqlKind.OTHER_FUNCTION,
        ReturnTypes.VARBINARY_NULLABLE,
        null,
        null,
        SqlFunctionCategory.SYSTEM);
  }
}
