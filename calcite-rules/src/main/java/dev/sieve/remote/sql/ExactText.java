package dev.sieve.remote.sql;

import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.ReturnTypes;

/** A function that tells strings apart whatever their collation, as Java's equality does. */
public final class ExactText extends SqlFunction {
  public static final ExactText INSTANCE = new ExactText();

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
