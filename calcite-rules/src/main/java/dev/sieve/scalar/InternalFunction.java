package dev.sieve.scalar;

import java.lang.reflect.Method;
import org.apache.calcite.schema.impl.ScalarFunctionImpl;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlReturnTypeInference;
import org.apache.calcite.sql.validate.SqlUserDefinedFunction;
import org.jspecify.annotations.Nullable;

/** A static method that Sieve puts into plans. It must be immutable, and must not fail. */
public final class InternalFunction extends SqlUserDefinedFunction {
  public InternalFunction(String name, @Nullable SqlReturnTypeInference type, Method method) {
    super(
        new SqlIdentifier(name, SqlParserPos.ZERO),
        SqlKind.OTHER_FUNCTION,
        type,
        null,
        null,
        ScalarFunctionImpl.create(method));
  }
}
