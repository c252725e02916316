package dev.sieve.remote.operator;

import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.ReturnTypes;

/** A test of a sub-query's count of rows that is TRUE, or fails if there are several. */
public final class AtMostOne extends SqlFunction {
  public static final AtMostOne INSTANCE = new AtMostOne();

  private AtMostOne() {
    super(
        "AT_MOST_ONE",
        SqlKind.OTHER_FUNCTION,
        ReturnTypes.BOOLEAN,
        null,
        null,
        SqlFunctionCategory.SYSTEM);
  }
}
