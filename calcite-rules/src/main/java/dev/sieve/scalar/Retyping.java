package dev.sieve.scalar;

import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.validate.SqlUserDefinedFunction;

/**
 * A cast that gives a DECIMAL another declared type, and leaves its value alone. A rewrite needs it
 * to make a column nullable, since a real cast would round a quotient to its declared scale.
 */
public final class Retyping extends SqlUserDefinedFunction {
  public static final Retyping INSTANCE = new Retyping();

  private Retyping() {
    super(
        new SqlIdentifier("CAST", SqlParserPos.ZERO),
        SqlKind.CAST,
        ReturnTypes.ARG0,
        null,
        null,
        InternalFunction.OPAQUE.function);
  }
}
