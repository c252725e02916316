package dev.sieve.sql;

import com.google.common.collect.Lists;
import dev.sieve.scalar.KeyTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.InferTypes;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql2rel.SqlRexContext;

/**
 * Makes a shallow tree of a long chain of {@code +} and {@code -}, of {@code ||}, or of UNIONs.
 *
 * <p>The fault: the parser's tree is as deep as the chain is long, and each later step of Calcite
 * takes a stack that deep. A sum stays one flat call until its types are known. It is then added in
 * blocks, each in the type that the sum has reached.
 */
final class LongChains {
  /** Calcite has no trouble with a chain that is this long. */
  private static final int MAX_LINKS = 128;

  private static final int TERMS_PER_BLOCK = 32;

  private static final Set<SqlOperator> SIGNS =
      Set.of(SqlStdOperatorTable.PLUS, SqlStdOperatorTable.MINUS);

  private static final Set<SqlOperator> ASSOCIATIVE =
      Set.of(SqlStdOperatorTable.CONCAT, SqlStdOperatorTable.UNION_ALL, SqlStdOperatorTable.UNION);

  private LongChains() {}

  /** Rewrites a call as it was parsed. */
  static SqlNode flatten(SqlCall call) {
    SqlOperator last = call.getOperator();
    if (!SIGNS.contains(last) && !ASSOCIATIVE.contains(last)) {
      return call;
    }
    Set<SqlOperator> links = SIGNS.contains(last) ? SIGNS : Set.of(last);
    List<SqlNode> terms = new ArrayList<>();
    List<SqlOperator> operators = new ArrayList<>();
    SqlNode rest = call;
    while (rest instanceof SqlCall link && links.contains(link.getOperator())) {
      operators.add(link.getOperator());
      terms.add(link.operand(1));
      rest = link.operand(0);
    }
    terms.add(rest);
    if (operators.size() <= MAX_LINKS) {
      return call;
    }
    return SIGNS.contains(last)
        ? new Sum(Lists.reverse(operators))
            .createCall(call.getParserPosition(), Lists.reverse(terms))
        : SqlChain.balance(last, Lists.reverse(terms));
  }

  /** A sum of numbers. Sign {@code i} stands after term {@code i}. */
  static final class Sum extends SqlSpecialOperator {
    private final List<SqlOperator> signs;

    /** Calcite compares two calls by the names of their operators. */
    private Sum(List<SqlOperator> signs) {
      super(
          signs.stream().map(SqlOperator::getName).collect(Collectors.joining()),
          SqlKind.OTHER,
          SqlStdOperatorTable.PLUS.getLeftPrec(),
          true,
          null,
          InferTypes.FIRST_KNOWN,
          null);
      this.signs = List.copyOf(signs);
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
      List<RelDataType> types = new ArrayList<>();
      for (SqlNode term : call.getOperandList()) {
        RelDataType type = validator.deriveType(scope, term);
        if (SqlTypeUtil.isNumeric(type) && !KeyTypes.isUnsigned(type)) {
          types.add(type);
        } else if (!(term instanceof SqlDynamicParam) && !SqlTypeUtil.isNull(type)) {
          throw new UnsupportedOperationException(
              "A sum of over %d terms takes only signed numbers, and the term at %s is %s. Cast it"
                  .formatted(MAX_LINKS, term.getParserPosition(), type));
        }
      }
      RelDataTypeFactory factory = validator.getTypeFactory();
      RelDataType sum =
          types.stream()
              .reduce((a, b) -> SqlStdOperatorTable.PLUS.inferReturnType(factory, List.of(a, b)))
              .orElseGet(() -> factory.createSqlType(SqlTypeName.INTEGER));
      return types.size() < call.operandCount()
          ? factory.createTypeWithNullability(sum, true)
          : sum;
    }

    RexNode convert(SqlCall call, SqlRexContext context) {
      RexBuilder rex = context.getRexBuilder();
      List<RexNode> terms = call.getOperandList().stream().map(context::convertExpression).toList();
      RexNode sum = terms.get(0);
      for (int from = 1; from < terms.size(); from += TERMS_PER_BLOCK) {
        SqlOperator sign = signs.get(from - 1);
        RexNode block = terms.get(from);
        RelDataType reached = rex.deriveReturnType(sign, List.of(sum, block));
        if (reached.getSqlTypeName() != block.getType().getSqlTypeName()) {
          block = rex.ensureType(reached, block, true);
        }
        for (int i = from + 1; i < Math.min(from + TERMS_PER_BLOCK, terms.size()); i++) {
          boolean alike = signs.get(i - 1).equals(sign);
          block =
              rex.makeCall(
                  alike ? SqlStdOperatorTable.PLUS : SqlStdOperatorTable.MINUS,
                  block,
                  terms.get(i));
        }
        sum = rex.makeCall(sign, sum, block);
      }
      RelDataType validated = context.getValidator().getValidatedNodeTypeIfKnown(call);
      return validated == null ? sum : rex.ensureType(validated, sum, true);
    }

    @Override
    public void unparse(SqlWriter writer, SqlCall call, int leftPrec, int rightPrec) {
      for (int i = 0; i < call.operandCount(); i++) {
        if (i > 0) {
          writer.keyword(signs.get(i - 1).getName());
        }
        call.operand(i).unparse(writer, getRightPrec(), getRightPrec());
      }
    }
  }
}
