package dev.sieve.scalar;

import dev.sieve.runtime.scalar.Choices;
import java.lang.reflect.Method;
import java.util.List;
import org.apache.calcite.adapter.enumerable.CallImplementor;
import org.apache.calcite.linq4j.tree.Types;
import org.apache.calcite.schema.FunctionParameter;
import org.apache.calcite.schema.ImplementableFunction;
import org.apache.calcite.schema.impl.ScalarFunctionImpl;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlReturnTypeInference;
import org.apache.calcite.sql.validate.SqlUserDefinedFunction;
import org.jspecify.annotations.Nullable;

/** A function that Sieve puts into plans. It must be immutable, and must not fail. */
public final class InternalFunction extends SqlUserDefinedFunction {
  /**
   * The identity, which hides the operand of a SAFE_CAST from Calcite, and is used nowhere else.
   */
  public static final InternalFunction SAFE_OPERAND = identity("SAME");

  /** The identity, which hides any other expression from Calcite's simplifier. */
  public static final InternalFunction OPAQUE = identity("OPAQUE");

  private final boolean passesItems;

  public InternalFunction(String name, @Nullable SqlReturnTypeInference type, Method method) {
    this(name, type, ScalarFunctionImpl.create(method), false);
  }

  /** A function whose call is written by this code. */
  public InternalFunction(
      String name, @Nullable SqlReturnTypeInference type, CallImplementor code) {
    this(name, type, new Generated(code), false);
  }

  private InternalFunction(
      String name,
      @Nullable SqlReturnTypeInference type,
      org.apache.calcite.schema.Function function,
      boolean passesItems) {
    super(
        new SqlIdentifier(name, SqlParserPos.ZERO),
        SqlKind.OTHER_FUNCTION,
        type,
        null,
        null,
        function);
    this.passesItems = passesItems;
  }

  /** A function of collections that only passes their items on, whatever type those have. */
  public static InternalFunction passingItems(String name, Method method) {
    return new InternalFunction(name, ReturnTypes.ARG0, ScalarFunctionImpl.create(method), true);
  }

  public static boolean passesItems(SqlOperator operator) {
    return operator instanceof InternalFunction own && own.passesItems;
  }

  private static InternalFunction identity(String name) {
    return new InternalFunction(
        name, ReturnTypes.ARG0, Types.lookupMethod(Choices.class, "same", Object.class));
  }

  private record Generated(CallImplementor code) implements ImplementableFunction {
    @Override
    public List<FunctionParameter> getParameters() {
      return List.of();
    }

    @Override
    public CallImplementor getImplementor() {
      return code;
    }
  }
}
