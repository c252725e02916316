package dev.sieve.codegen.expr;

import dev.sieve.codegen.RowCompiler;
import dev.sieve.runtime.expr.Expression;
import dev.sieve.runtime.expr.GeneratedCall;
import dev.sieve.runtime.expr.InputColumn;
import dev.sieve.runtime.expr.RowExpression;
import dev.sieve.runtime.expr.dictionary.Memoized;
import dev.sieve.runtime.expr.function.WordCall;
import dev.sieve.runtime.vector.ValueType;
import dev.sieve.scalar.Fallibility;
import dev.sieve.scalar.FunctionTable;
import dev.sieve.scalar.InternalFunction;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeFactoryImpl;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** Has Calcite generate the code of one function, whose operands kernels still compute. */
final class Fallback {
  /** These decide whether an operand is evaluated, or catch its errors. */
  private static final Set<SqlKind> CONDITIONAL =
      EnumSet.of(SqlKind.CASE, SqlKind.COALESCE, SqlKind.AND, SqlKind.OR, SqlKind.SAFE_CAST);

  private final Translator translator;

  Fallback(Translator translator) {
    this.translator = translator;
  }

  /** A pure call of numbers, dates and times, or null for any other. */
  @Nullable Expression onWords(RexCall call) {
    List<RexNode> variables =
        call.getOperands().stream().filter(operand -> !(operand instanceof RexLiteral)).toList();
    return !call.isA(CONDITIONAL)
            && translator.dependencies().isPure(call)
            && isWord(call)
            && variables.stream()
                .allMatch(
                    operand ->
                        isWord(operand)
                            && (operand instanceof RexInputRef || isForKernels(operand, call)))
        ? onWords(call, translator.values(variables))
        : null;
  }

  /** The call, with these values in place of the operands that are no literals. */
  private Expression onWords(RexCall call, List<Expression> arguments) {
    RelDataTypeFactory.Builder row = translator.codegen().typeFactory().builder();
    List<RexNode> operands = new ArrayList<>();
    for (RexNode operand : call.getOperands()) {
      int field = row.getFieldCount();
      if (operand instanceof RexLiteral) {
        operands.add(operand);
      } else {
        operands.add(new RexInputRef(field, operand.getType()));
        row.add("$operand" + field, operand.getType());
      }
    }
    return new WordCall(
        translator.typeOf(call),
        arguments,
        RowCompiler.compileOnWords(
            translator.codegen(), row.build(), call.clone(call.getType(), operands)));
  }

  private boolean isWord(RexNode node) {
    return WordCall.takes(translator.typeOf(node))
        && !RelDataTypeFactoryImpl.isJavaType(node.getType());
  }

  GeneratedCall of(RexNode node) {
    int width = translator.inputType().getFieldCount();
    RelDataTypeFactory.Builder fields =
        translator.codegen().typeFactory().builder().addAll(translator.inputType().getFieldList());
    List<Expression> computed = new ArrayList<>();
    RexNode rest = node;
    if (node instanceof RexCall call && !call.isA(CONDITIONAL)) {
      List<RexNode> operands = new ArrayList<>(call.getOperands());
      for (int i = 0; i < operands.size(); i++) {
        RexNode operand = operands.get(i);
        if (isForKernels(operand, call)) {
          operands.set(i, new RexInputRef(width + computed.size(), operand.getType()));
          fields.add("$operand" + i, operand.getType());
          computed.add(translator.value(operand));
        }
      }
      rest = computed.isEmpty() ? call : call.clone(call.getType(), operands);
    }
    return new GeneratedCall(
        translator.typeOf(node),
        width,
        List.copyOf(computed),
        RowCompiler.compile(translator.codegen(), fields.build(), rest));
  }

  /** A pure function of one integer or string and of literals, or null for any other call. */
  @Nullable Expression memoized(RexCall call) {
    List<RexNode> operands = call.getOperands();
    int[] variable =
        IntStream.range(0, operands.size()).filter(i -> !isValue(operands.get(i))).toArray();
    if (variable.length != 1) {
      return null;
    }
    RexNode operand = operands.get(variable[0]);
    RexNode argument = hidden(operand);
    boolean evaluatedFirst = !call.isA(CONDITIONAL) || argument instanceof RexInputRef;
    return evaluatedFirst
            && translator.dependencies().isPure(call)
            && !translator.dependencies().isConstant(call)
            && Memoized.takes(translator.typeOf(argument), translator.typeOf(call))
            && !RelDataTypeFactoryImpl.isJavaType(argument.getType())
        ? memoized(call, variable[0], translator.value(argument))
        : null;
  }

  /** A pure call whose other operands are literals, with these values in place of one operand's. */
  Expression memoized(RexCall call, int index, Expression argument) {
    List<RexNode> operands = new ArrayList<>(call.getOperands());
    RexNode operand = operands.get(index);
    if (isWord(call) && isWord(operand) && !call.isA(CONDITIONAL)) {
      return new Memoized(argument, onWords(call, List.of(new InputColumn(argument.type(), 0))));
    }
    RexNode column = new RexInputRef(0, hidden(operand).getType());
    operands.set(
        index,
        isHiding(operand) ? ((RexCall) operand).clone(operand.getType(), List.of(column)) : column);
    RelDataType row =
        translator.codegen().typeFactory().builder().add("$operand", column.getType()).build();
    RowExpression code =
        RowCompiler.compile(translator.codegen(), row, call.clone(call.getType(), operands));
    return new Memoized(argument, new GeneratedCall(translator.typeOf(call), 1, List.of(), code));
  }

  /** The operand of a SAFE_CAST, without the call that hides it from Calcite's simplifier. */
  static RexNode hidden(RexNode operand) {
    return isHiding(operand) ? ((RexCall) operand).getOperands().get(0) : operand;
  }

  private static boolean isHiding(RexNode operand) {
    return operand instanceof RexCall call && call.op.equals(InternalFunction.SAFE_OPERAND);
  }

  private static boolean isValue(RexNode operand) {
    return operand instanceof RexLiteral literal && !literal.isNull();
  }

  private boolean isForKernels(RexNode operand, RexCall call) {
    Dependencies dependencies = translator.dependencies();
    if (!(operand instanceof RexCall) || translator.typeOf(operand) == ValueType.OBJECT) {
      return false;
    } else if (FunctionTable.needsSieve(operand)) {
      return true;
    }
    // Generated code skips an operand of a primitive type if another one is NULL.
    boolean guarded =
        !operand.getType().isNullable()
            && !Fallibility.isHarmless(operand)
            && call.getOperands().stream().anyMatch(other -> other.getType().isNullable());
    return !guarded
        && (dependencies.isPure(operand)
            ? !dependencies.isConstant(operand)
            : translator.hasRepeatedPart(operand));
  }
}
