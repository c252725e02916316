package dev.sieve.scalar;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.sieve.runtime.scalar.FloatComparisons;
import java.util.List;
import java.util.Map;
import org.apache.calcite.linq4j.tree.Types;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.schema.impl.ScalarFunctionImpl;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlUserDefinedFunction;

/**
 * A comparison of floating-point numbers that is a function to the planner, and an operator again
 * in SQL text.
 */
public final class HiddenComparison extends SqlUserDefinedFunction implements OperatorAlias {
  private static final Map<SqlKind, HiddenComparison> BY_KIND =
      Maps.uniqueIndex(
          List.of(
              new HiddenComparison(SqlStdOperatorTable.LESS_THAN, "lessThan"),
              new HiddenComparison(SqlStdOperatorTable.LESS_THAN_OR_EQUAL, "lessThanOrEqual"),
              new HiddenComparison(SqlStdOperatorTable.GREATER_THAN, "greaterThan"),
              new HiddenComparison(SqlStdOperatorTable.GREATER_THAN_OR_EQUAL, "greaterThanOrEqual"),
              new HiddenComparison(SqlStdOperatorTable.EQUALS, "equal"),
              new HiddenComparison(SqlStdOperatorTable.NOT_EQUALS, "notEqual")),
          hidden -> hidden.plain.kind);

  private final SqlOperator plain;

  private HiddenComparison(SqlOperator plain, String method) {
    super(
        new SqlIdentifier("FLOAT_" + plain.kind, SqlParserPos.ZERO),
        SqlKind.OTHER_FUNCTION,
        ReturnTypes.BOOLEAN_NULLABLE,
        null,
        null,
        ScalarFunctionImpl.create(
            Types.lookupMethod(FloatComparisons.class, method, double.class, double.class)));
    this.plain = plain;
  }

  /** Returns the ordinary form of a hidden comparison, and any other node as it is. */
  public static RexNode revealed(RexNode node) {
    return node instanceof RexCall call && call.op instanceof HiddenComparison hidden
        ? hidden.reveal(call)
        : node;
  }

  public static RexNode of(RexBuilder rex, RexCall comparison) {
    RelDataType type =
        Iterables.find(RexUtil.types(comparison.operands), SqlTypeUtil::isApproximateNumeric);
    List<RexNode> operands =
        comparison.operands.stream()
            .map(
                operand ->
                    SqlTypeUtil.isApproximateNumeric(operand.getType())
                        ? operand
                        : rex.ensureType(type, operand, true))
            .toList();
    return rex.makeCall(
        comparison.getType(), requireNonNull(BY_KIND.get(comparison.getKind())), operands);
  }

  @Override
  public RexCall reveal(RexCall call) {
    return (RexCall) RexBuilder.DEFAULT.makeCall(call.getType(), plain, call.operands);
  }

  /** The JDBC adapter sends no user-defined function to its database. */
  @Override
  public SqlFunctionCategory getFunctionType() {
    return SqlFunctionCategory.SYSTEM;
  }

  @Override
  public void unparse(SqlWriter writer, SqlCall call, int leftPrec, int rightPrec) {
    SqlWriter.Frame parentheses = writer.startList("(", ")");
    plain.createCall(call.getParserPosition(), call.getOperandList()).unparse(writer, 0, 0);
    writer.endList(parentheses);
  }
}
