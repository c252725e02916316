package dev.sieve.codegen.expr;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.sieve.runtime.expr.Expression;
import dev.sieve.runtime.expr.function.Call;
import dev.sieve.runtime.expr.function.Kernel;
import dev.sieve.runtime.expr.function.SearchKernels;
import dev.sieve.runtime.expr.function.TextKernels;
import dev.sieve.runtime.vector.ValueType;
import dev.sieve.scalar.corrected.TextFunctions;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.runtime.SqlFunctions;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.fun.SqlTrimFunction;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the kernels of the functions of strings. Each works on UTF-8, and has the function of
 * Java strings behind it for the batches that it declines.
 */
final class TextCalls {
  /** The length of what JSON_VALUE gives without a RETURNING clause. */
  private static final int JSON_TEXT = 2000;

  private final Translator translator;

  TextCalls(Translator translator) {
    this.translator = translator;
  }

  /** Returns null if it is none of these functions, or has no kernel for its operands. */
  @Nullable Expression of(RexCall call) {
    SqlOperator operator = call.getOperator();
    List<RexNode> operands = call.getOperands();
    if (call.isA(SqlKind.TRIM)) {
      return on(call, 2, trim(operands));
    } else if (operands.isEmpty() || translator.typeOf(operands.get(0)) != ValueType.TEXT) {
      return null;
    } else if (operator.equals(SqlStdOperatorTable.SUBSTRING)) {
      return substring(operands);
    } else if (operator.equals(SqlStdOperatorTable.CONCAT)
        || operator.equals(SqlLibraryOperators.CONCAT_FUNCTION)) {
      return concat(operands);
    } else if (operator.equals(SqlStdOperatorTable.POSITION)) {
      return on(call, 1, position(operands));
    }
    return on(
        call,
        0,
        switch (operands.size()) {
          case 1 -> unary(operator);
          case 2 -> binary(call, operands.get(1));
          case 3 -> ternary(operator, operands.get(1), operands.get(2));
          default -> null;
        });
  }

  /** A kernel that reads one operand, and has the others built in. */
  private @Nullable Expression on(RexCall call, int index, @Nullable Kernel kernel) {
    return kernel == null || translator.typeOf(call.getOperands().get(index)) != ValueType.TEXT
        ? null
        : new Call(
            translator.typeOf(call),
            List.of(translator.value(call.getOperands().get(index))),
            kernel);
  }

  private static @Nullable Kernel unary(SqlOperator operator) {
    if (operator.equals(SqlStdOperatorTable.UPPER)) {
      return TextKernels.upper(SqlFunctions::upper);
    } else if (operator.equals(SqlStdOperatorTable.LOWER)) {
      return TextKernels.lower(SqlFunctions::lower);
    }
    return operator.equals(SqlStdOperatorTable.CHAR_LENGTH)
            || operator.equals(SqlStdOperatorTable.CHARACTER_LENGTH)
        ? TextKernels.length().orCall(given -> TextFunctions.length((String) given))
        : null;
  }

  private static @Nullable Kernel binary(RexCall call, RexNode second) {
    SqlOperator operator = call.getOperator();
    Integer count = Functions.integer(second);
    String text = sought(second);
    if (count != null && count > 0 && operator.equals(SqlLibraryOperators.LEFT)) {
      return SearchKernels.side(count, true)
          .orCall(given -> TextFunctions.left((String) given, count));
    } else if (count != null && count > 0 && operator.equals(SqlLibraryOperators.RIGHT)) {
      return SearchKernels.side(count, false)
          .orCall(given -> TextFunctions.right((String) given, count));
    } else if (text == null) {
      return null;
    } else if (operator.equals(SqlLibraryOperators.STARTS_WITH)) {
      return SearchKernels.hasAffix(SearchKernels.bytesOf(text), true)
          .orCall(given -> ((String) given).startsWith(text));
    } else if (operator.equals(SqlLibraryOperators.ENDS_WITH)) {
      return SearchKernels.hasAffix(SearchKernels.bytesOf(text), false)
          .orCall(given -> ((String) given).endsWith(text));
    }
    JsonMember member =
        operator.equals(SqlStdOperatorTable.JSON_VALUE)
                && call.getType().getPrecision() == JSON_TEXT
            ? JsonMember.of(text)
            : null;
    return member == null ? null : Kernel.boxed(member);
  }

  private @Nullable Kernel ternary(SqlOperator operator, RexNode second, RexNode third) {
    String sought = sought(second);
    Integer part = Functions.integer(third);
    String replacement = Functions.text(third);
    if (sought == null) {
      return null;
    }
    byte[] bytes = SearchKernels.bytesOf(sought);
    if (operator.equals(SqlLibraryOperators.SPLIT_PART) && part != null && part > 0) {
      return SearchKernels.splitPart(bytes, part)
          .orCall(given -> splitPart((String) given, sought, part));
    }
    return operator.equals(SqlStdOperatorTable.REPLACE)
            && translator.codegen().implementor().getConformance()
                != SqlConformanceEnum.SQL_SERVER_2008
            && replacement != null
            && (replacement.isEmpty() || sought(third) != null)
            && SearchKernels.bytesOf(replacement).length <= bytes.length
        ? SearchKernels.replace(bytes, SearchKernels.bytesOf(replacement))
            .orCall(given -> ((String) given).replace(sought, replacement))
        : null;
  }

  /** Calcite's compiles a pattern for each row. */
  private static String splitPart(String text, String delimiter, int part) {
    return Iterables.get(Splitter.on(delimiter).split(text), part - 1, "");
  }

  private static @Nullable Kernel position(List<RexNode> operands) {
    String sought = sought(operands.get(0));
    return sought == null || operands.size() != 2
        ? null
        : SearchKernels.position(SearchKernels.bytesOf(sought))
            .orCall(given -> TextFunctions.position(sought, (String) given));
  }

  private static @Nullable Kernel trim(List<RexNode> operands) {
    String character = Functions.text(operands.get(1));
    if (!(operands.get(0) instanceof RexLiteral literal
        && literal.getValue() instanceof SqlTrimFunction.Flag flag
        && character != null
        && character.length() == 1)) {
      return null;
    }
    boolean left = flag != SqlTrimFunction.Flag.TRAILING;
    boolean right = flag != SqlTrimFunction.Flag.LEADING;
    UnaryOperator<Object> calcite =
        given -> SqlFunctions.trim(left, right, character, (String) given);
    return character.charAt(0) <= Ascii.MAX
        ? SearchKernels.trim((byte) character.charAt(0), left, right).orCall(calcite)
        : Kernel.of(calcite);
  }

  private @Nullable Expression concat(List<RexNode> operands) {
    Kernel kernel = TextKernels.concat().orCall((a, b) -> (String) a + b);
    return operands.stream().allMatch(operand -> translator.typeOf(operand) == ValueType.TEXT)
        ? translator.values(operands).stream()
            .reduce((a, b) -> new Call(ValueType.TEXT, List.of(a, b), kernel))
            .orElseThrow()
        : null;
  }

  private @Nullable Expression substring(List<RexNode> operands) {
    if (!operands.stream()
        .skip(1)
        .allMatch(operand -> translator.typeOf(operand) == ValueType.INT)) {
      return null;
    }
    Integer start = Functions.integer(operands.get(1));
    Integer length = Functions.integer(operands.get(operands.size() - 1));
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

  /** A literal that is not empty, and whose bytes a kernel can look for. */
  private static @Nullable String sought(RexNode node) {
    String text = Functions.text(node);
    return text != null && SearchKernels.bytesOf(text).length > 0 ? text : null;
  }
}
