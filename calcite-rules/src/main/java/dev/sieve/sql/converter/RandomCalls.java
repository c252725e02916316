package dev.sieve.sql.converter;

import dev.sieve.logical.Scalars;
import dev.sieve.runtime.scalar.corrected.Draws;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.impl.ScalarFunctionImpl;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlUserDefinedFunction;

/**
 * Makes each unseeded RAND or RAND_INTEGER of a statement a draw of its own.
 *
 * <p>The fault: Calcite takes calls that look the same for one value. So each call but the first
 * gets its number as an operand. The copies that Calcite makes of one call keep one number.
 */
public final class RandomCalls {
  private static final SqlOperator FRACTION = new Draw("RAND", "fraction", int.class);
  private static final SqlOperator INTEGER =
      new Draw("RAND_INTEGER", "integer", int.class, int.class);

  /** Shared by the converters of a statement's views. */
  private final Map<List<Object>, Integer> numbers = new HashMap<>();

  public static boolean isDraw(SqlCall call) {
    SqlOperator operator = call.getOperator();
    return call.operandCount() == 0
        ? operator.equals(SqlStdOperatorTable.RAND) || operator.equals(SqlLibraryOperators.RANDOM)
        : call.operandCount() == 1 && operator.equals(SqlStdOperatorTable.RAND_INTEGER);
  }

  /**
   * Numbers what Calcite has converted a draw to.
   *
   * @param text stands for the statement or the view that the call is written in
   */
  public RexNode number(Object text, SqlCall written, RexNode value, RexBuilder rex) {
    int number =
        numbers.computeIfAbsent(List.of(text, written.getParserPosition()), key -> numbers.size());
    if (number == 0 || !(value instanceof RexCall call)) {
      return value;
    }
    RelDataType integer = rex.getTypeFactory().createSqlType(SqlTypeName.INTEGER);
    List<RexNode> operands = new ArrayList<>();
    call.operands.forEach(bound -> operands.add(rex.ensureType(integer, bound, true)));
    operands.add(Scalars.integer(rex, number));
    return rex.makeCall(call.getType(), call.operands.isEmpty() ? FRACTION : INTEGER, operands);
  }

  private static final class Draw extends SqlUserDefinedFunction {
    Draw(String name, String method, Class<?>... parameters) {
      super(
          new SqlIdentifier(name, SqlParserPos.ZERO),
          SqlKind.OTHER_FUNCTION,
          parameters.length == 1 ? ReturnTypes.DOUBLE : ReturnTypes.INTEGER,
          null,
          null,
          ScalarFunctionImpl.create(
              org.apache.calcite.linq4j.tree.Types.lookupMethod(Draws.class, method, parameters)));
    }

    @Override
    public boolean isDeterministic() {
      return false;
    }

    @Override
    public boolean isDynamicFunction() {
      return true;
    }
  }
}
