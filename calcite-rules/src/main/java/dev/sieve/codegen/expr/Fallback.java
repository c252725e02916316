package dev.sieve.codegen.expr;

import dev.sieve.codegen.RowCompiler;
import dev.sieve.runtime.expr.Expression;
import dev.sieve.runtime.expr.GeneratedCall;
import dev.sieve.runtime.vector.ValueType;
import dev.sieve.scalar.Fallibility;
import dev.sieve.scalar.FunctionTable;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/** Has Calcite generate the code of one function, whose operands kernels still compute. */
final class Fallback {
  /** These decide whether an operand is evaluated, or catch its errors. */
  private static final Set<SqlKind> CONDITIONAL =
      EnumSet.of(SqlKind.CASE, SqlKind.COALESCE, SqlKind.AND, SqlKind.OR, SqlKind.SAFE_CAST);

  private final Translator translator;

  Fallback(Translator translator) {
    this.translator = translator;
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
