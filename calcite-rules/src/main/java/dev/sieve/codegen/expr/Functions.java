package dev.sieve.codegen.expr;

import dev.sieve.runtime.expr.Constant;
import dev.sieve.runtime.expr.Expression;
import dev.sieve.runtime.expr.branch.Case;
import dev.sieve.runtime.expr.function.Call;
import dev.sieve.runtime.expr.function.DateFields;
import dev.sieve.runtime.expr.function.IntegerKernels;
import dev.sieve.runtime.expr.function.Kernel;
import dev.sieve.runtime.expr.function.TextKernels;
import dev.sieve.runtime.vector.ValueType;
import dev.sieve.scalar.InternalFunction;
import dev.sieve.scalar.Retyping;
import dev.sieve.scalar.RuntimeCall;
import dev.sieve.scalar.corrected.TextFunctions;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import org.apache.calcite.avatica.util.DateTimeUtils;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.avatica.util.TimeUnitRange;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.runtime.SqlFunctions;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlInternalOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.fun.SqlTrimFunction;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlUserDefinedFunction;
import org.apache.calcite.util.NlsString;
import org.jspecify.annotations.Nullable;

/** Chooses the kernel of a call that is no predicate. */
final class Functions {
  private static final Set<TimeUnit> DATE_FIELDS =
      EnumSet.of(
          TimeUnit.MILLENNIUM,
          TimeUnit.CENTURY,
          TimeUnit.DECADE,
          TimeUnit.YEAR,
          TimeUnit.ISOYEAR,
          TimeUnit.QUARTER,
          TimeUnit.MONTH,
          TimeUnit.WEEK,
          TimeUnit.DAY,
          TimeUnit.DOW,
          TimeUnit.ISODOW,
          TimeUnit.DOY);

  private static final Map<TimeUnit, TimeUnit> TIME_FIELD_TO_PERIOD =
      Map.of(
          TimeUnit.HOUR,
          TimeUnit.DAY,
          TimeUnit.MINUTE,
          TimeUnit.HOUR,
          TimeUnit.SECOND,
          TimeUnit.MINUTE);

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
      return new Arithmetic(translator).round(call);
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
      case EXTRACT -> extract(call);
      case TRIM -> trim(call.getOperands());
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
      default ->
          call.getOperands().isEmpty()
                  || translator.typeOf(call.getOperands().get(0)) != ValueType.TEXT
              ? null
              : text(call);
    };
  }

  private @Nullable Expression choice(RexCall call) {
    List<RexNode> operands = call.getOperands();
    ValueType type = translator.typeOf(call);
    for (int i = 0; i < operands.size(); i++) {
      if (!RexUtil.isCasePredicate(call, i) && !fits(operands.get(i), call)) {
        return null;
      }
    }
    List<Case.When> whens = new ArrayList<>();
    for (int i = 0; i + 1 < operands.size(); i += 2) {
      whens.add(
          new Case.When(translator.condition(operands.get(i)), branch(operands.get(i + 1), type)));
    }
    RexNode last = operands.get(operands.size() - 1);
    return new Case(type, List.copyOf(whens), RexUtil.isNull(last) ? null : branch(last, type));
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

  private @Nullable Expression extract(RexCall call) {
    RexNode operand = call.getOperands().get(1);
    SqlTypeName from = operand.getType().getSqlTypeName();
    if (!(call.getOperands().get(0) instanceof RexLiteral literal
            && literal.getValue() instanceof TimeUnitRange range)
        || translator.typeOf(call) != ValueType.LONG) {
      return null;
    }
    TimeUnit period = TIME_FIELD_TO_PERIOD.get(range.startUnit);
    LongUnaryOperator function;
    if (DATE_FIELDS.contains(range.startUnit) && from == SqlTypeName.DATE) {
      function = DateFields.extractor(range);
    } else if (DATE_FIELDS.contains(range.startUnit) && from == SqlTypeName.TIMESTAMP) {
      function =
          DateFields.extractor(range)
              .compose(millis -> Math.floorDiv(millis, DateTimeUtils.MILLIS_PER_DAY));
    } else if (period != null && (from == SqlTypeName.TIMESTAMP || from == SqlTypeName.TIME)) {
      long modulus = period.multiplier.longValue();
      long unit = range.startUnit.multiplier.longValue();
      function = millis -> Math.floorMod(millis, modulus) / unit;
    } else {
      return null;
    }
    return new Call(
        ValueType.LONG,
        List.of(translator.value(operand)),
        IntegerKernels.unary(ValueType.LONG, function));
  }

  /** A function whose first operand is a string. */
  private @Nullable Expression text(RexCall call) {
    SqlOperator operator = call.getOperator();
    List<RexNode> operands = call.getOperands();
    Kernel kernel;
    if (operator.equals(SqlStdOperatorTable.SUBSTRING)) {
      return substring(operands);
    } else if (operator.equals(SqlStdOperatorTable.UPPER)) {
      kernel = TextKernels.upper().orCall(given -> SqlFunctions.upper((String) given));
    } else if (operator.equals(SqlStdOperatorTable.LOWER)) {
      kernel = TextKernels.lower().orCall(given -> SqlFunctions.lower((String) given));
    } else if (operator.equals(SqlStdOperatorTable.CHAR_LENGTH)
        || operator.equals(SqlStdOperatorTable.CHARACTER_LENGTH)) {
      kernel = TextKernels.length().orCall(given -> TextFunctions.length((String) given));
    } else if (operator.equals(SqlStdOperatorTable.CONCAT)
        && operands.size() == 2
        && translator.typeOf(operands.get(1)) == ValueType.TEXT) {
      kernel = TextKernels.concat().orCall((a, b) -> SqlFunctions.concat((String) a, (String) b));
    } else {
      return null;
    }
    return new Call(translator.typeOf(call), translator.values(operands), kernel);
  }

  private @Nullable Expression trim(List<RexNode> operands) {
    if (!(operands.get(0) instanceof RexLiteral literal
        && literal.getValue() instanceof SqlTrimFunction.Flag flag
        && operands.get(1) instanceof RexLiteral seek
        && seek.getValue() instanceof NlsString character
        && character.getValue().length() == 1
        && translator.typeOf(operands.get(2)) == ValueType.TEXT)) {
      return null;
    }
    boolean left = flag != SqlTrimFunction.Flag.TRAILING;
    boolean right = flag != SqlTrimFunction.Flag.LEADING;
    return new Call(
        ValueType.TEXT,
        List.of(translator.value(operands.get(2))),
        Kernel.of(given -> SqlFunctions.trim(left, right, character.getValue(), (String) given)));
  }

  private @Nullable Expression substring(List<RexNode> operands) {
    if (!operands.stream()
        .skip(1)
        .allMatch(operand -> translator.typeOf(operand) == ValueType.INT)) {
      return null;
    }
    Integer start = integer(operands.get(1));
    Integer length = integer(operands.get(operands.size() - 1));
    Kernel.Partial bytes = TextKernels.substring();
    Kernel kernel;
    if (operands.size() == 2) {
      kernel = bytes.orCall((text, from) -> TextFunctions.substring((String) text, (Integer) from));
    } else if (start != null && length != null) {
      kernel = bytes.orCall(text -> TextFunctions.substring((String) text, start, length));
    } else {
      kernel =
          bytes.orElse(
              given ->
                  TextFunctions.substring(
                      (String) given[0], (Integer) given[1], (Integer) given[2]));
    }
    return new Call(ValueType.TEXT, translator.values(operands), kernel);
  }
}
