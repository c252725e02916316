package dev.sieve.codegen.expr;

import com.google.common.collect.Iterables;
import dev.sieve.runtime.expr.Constant;
import dev.sieve.runtime.expr.Expression;
import dev.sieve.runtime.expr.branch.Case;
import dev.sieve.runtime.expr.dictionary.Labels;
import dev.sieve.runtime.expr.function.Call;
import dev.sieve.runtime.expr.function.Kernel;
import dev.sieve.runtime.vector.ValueType;
import dev.sieve.scalar.InternalFunction;
import dev.sieve.scalar.Retyping;
import dev.sieve.scalar.RuntimeCall;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.runtime.SqlFunctions;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlInternalOperators;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlUserDefinedFunction;
import org.apache.calcite.util.NlsString;
import org.jspecify.annotations.Nullable;

/** Chooses the kernel of a call that is no predicate. */
final class Functions {

  private final Translator translator;

  Functions(Translator translator) {
    this.translator = translator;
  }

  /** The value of an INTEGER literal, or else null. */
  static @Nullable Integer integer(RexNode node) {
    return node instanceof RexLiteral literal
            && literal.getType().getSqlTypeName() == SqlTypeName.INTEGER
        ? literal.getValueAs(Integer.class)
        : null;
  }

  /** The value of a string literal, or else null. */
  static @Nullable String text(RexNode node) {
    return node instanceof RexLiteral literal && literal.getValue() instanceof NlsString text
        ? text.getValue()
        : null;
  }

  /** Returns null if the call's own operator has no kernel for its types. */
  @Nullable Expression of(RexCall call) {
    SqlOperator operator = call.getOperator();
    if (operator instanceof Retyping || operator.equals(InternalFunction.OPAQUE)) {
      return translator.value(call.getOperands().get(0));
    } else if (operator instanceof SqlUserDefinedFunction) {
      Kernel kernel = operator instanceof RuntimeCall runtime ? runtime.kernel(call) : null;
      return kernel == null
          ? null
          : new Call(translator.typeOf(call), translator.values(call.getOperands()), kernel);
    } else if (operator.equals(SqlStdOperatorTable.ABS)) {
      return new Arithmetic(translator).unary(call, true);
    } else if (operator.equals(SqlStdOperatorTable.ROUND)) {
      return new Arithmetic(translator).round(call, RoundingMode.HALF_UP);
    } else if (operator.equals(SqlStdOperatorTable.TRUNCATE)
        || operator.equals(SqlLibraryOperators.TRUNC_BIG_QUERY)) {
      return new Arithmetic(translator).round(call, RoundingMode.DOWN);
    } else if (operator.equals(SqlInternalOperators.THROW_UNLESS)
        && call.getOperands().stream().noneMatch(o -> o.getType().isNullable())) {
      return new Call(
          ValueType.BOOLEAN,
          translator.values(call.getOperands()),
          Kernel.of(
              (holds, message) -> SqlFunctions.throwUnless((Boolean) holds, (String) message)));
    }
    return switch (call.getKind()) {
      case CAST -> new Conversions(translator).of(call);
      case CASE -> choice(call);
      case SAFE_CAST -> new Conversions(translator).safe(call);
      case MINUS_PREFIX -> new Arithmetic(translator).unary(call, false);
      case PLUS,
          MINUS,
          TIMES,
          DIVIDE,
          MOD,
          CHECKED_PLUS,
          CHECKED_MINUS,
          CHECKED_TIMES,
          CHECKED_DIVIDE ->
          new Arithmetic(translator).binary(call);
      default -> function(call);
    };
  }

  private @Nullable Expression function(RexCall call) {
    Expression kernel = new TimeCalls(translator).of(call);
    kernel = kernel != null ? kernel : new TextCalls(translator).of(call);
    kernel = kernel != null ? kernel : new Arithmetic(translator).ofDecimal(call);
    return kernel != null ? kernel : new Arithmetic(translator).ofDouble(call);
  }

  private @Nullable Expression choice(RexCall call) {
    List<RexNode> operands = call.getOperands();
    ValueType type = translator.typeOf(call);
    for (int i = 0; i < operands.size(); i++) {
      if (!RexUtil.isCasePredicate(call, i) && !fits(operands.get(i), call)) {
        return null;
      }
    }
    List<RexNode> results =
        IntStream.range(0, operands.size())
            .filter(i -> !RexUtil.isCasePredicate(call, i))
            .mapToObj(operands::get)
            .toList();
    if (type == ValueType.TEXT && results.stream().allMatch(RexLiteral.class::isInstance)) {
      IntFunction<Expression> place = branch -> Constant.of(ValueType.INT, branch);
      List<Optional<String>> labels =
          results.stream().map(Functions::text).map(Optional::ofNullable).toList();
      return new Labels(
          new Case(ValueType.INT, whens(operands, place), place.apply(results.size() - 1)), labels);
    }
    List<Case.When> whens = whens(operands, branch -> branch(results.get(branch), type));
    RexNode last = Iterables.getLast(results);
    return new Case(type, whens, RexUtil.isNull(last) ? null : branch(last, type));
  }

  private List<Case.When> whens(List<RexNode> operands, IntFunction<Expression> results) {
    List<Case.When> whens = new ArrayList<>();
    for (int i = 0; i + 1 < operands.size(); i += 2) {
      whens.add(new Case.When(translator.condition(operands.get(i)), results.apply(i / 2)));
    }
    return List.copyOf(whens);
  }

  /** Whether a branch's values are those of its CASE, or widen to them. */
  private boolean fits(RexNode branch, RexCall call) {
    ValueType from = translator.typeOf(branch);
    ValueType to = translator.typeOf(call);
    if (RexUtil.isNull(branch)) {
      return true;
    } else if (to == ValueType.OBJECT) {
      return SqlTypeName.UNSIGNED_TYPES.contains(call.getType().getSqlTypeName())
          && branch.getType().getSqlTypeName() == call.getType().getSqlTypeName();
    }
    return from == to || ValueTypes.common(from, to) == to;
  }

  private Expression branch(RexNode node, ValueType type) {
    return RexUtil.isNull(node)
        ? Constant.of(type, null)
        : ValueTypes.convert(translator.value(node), type);
  }
}
