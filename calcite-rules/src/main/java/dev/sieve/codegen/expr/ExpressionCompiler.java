package dev.sieve.codegen.expr;

import dev.sieve.codegen.Codegen;
import dev.sieve.codegen.RowCompiler;
import dev.sieve.codegen.SingleRows;
import dev.sieve.runtime.expr.CompiledCondition;
import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.ProjectOperator;
import dev.sieve.runtime.expr.RowExpression;
import dev.sieve.runtime.expr.branch.RowOrBatchCondition;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.scalar.CastEffect;
import dev.sieve.scalar.Fallibility;
import dev.sieve.scalar.FunctionTable;
import dev.sieve.scalar.Volatility;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Compiles the conditions and projections of the node that is being implemented. */
public final class ExpressionCompiler {
  /** The nodes beyond which compiling a second form of a predicate takes longer than it saves. */
  private static final int LONG_PREDICATE = 100;

  private final Codegen codegen;
  private final boolean singleRows;

  public ExpressionCompiler(Codegen codegen) {
    this.codegen = codegen;
    this.singleRows = SingleRows.mayReach(codegen);
  }

  /** The input fields that the needed expressions read. */
  public static ImmutableBitSet inputsOf(List<RexNode> expressions, ImmutableBitSet needed) {
    return RelOptUtil.InputFinder.bits(
        needed.asList().stream().map(expressions::get).toList(), null);
  }

  /** Whether a projection calls a host's function, which may be slow or have a side effect. */
  public static boolean prefersRowByRow(RexNode expression) {
    return expression instanceof RexCall && !Volatility.isPure(expression);
  }

  /** Whether generated code may take an expression over from kernels, at any row. */
  public static boolean hasTwoForms(RexNode expression) {
    return Volatility.isPure(expression)
        && canGenerate(expression)
        && !RexUtil.containsCorrelation(expression);
  }

  /** Whether Calcite's generated code gives what kernels do, with their guards. */
  public static boolean canGenerate(RexNode expression) {
    return !FunctionTable.needsSieve(expression) && keepsGuards(expression);
  }

  /**
   * A three-valued predicate over batches of this row type. An operand of AND or OR that can fail
   * sees only the rows that those before it leave undecided.
   */
  public Condition condition(RelDataType inputType, RexNode predicate) {
    RexNode expanded = expand(predicate);
    Translator translator = new Translator(codegen, inputType, List.of(expanded));
    Condition condition = translator.condition(expanded);
    Condition kernels =
        new CompiledCondition(condition, translator.isSharing(), translator.isThreadSafe());
    return singleRows
            && Fallibility.isHarmless(predicate)
            && hasTwoForms(predicate)
            && predicate.nodeCount() <= LONG_PREDICATE
        ? new RowOrBatchCondition(
            RowCompiler.deferred(codegen, inputType, List.of(predicate), false), kernels)
        : kernels;
  }

  /** The needed ones of some expressions over the batches of an operator. */
  public Operator project(
      Operator input, RelDataType inputType, List<RexNode> expressions, ImmutableBitSet needed) {
    if (RexUtil.isIdentity(expressions, inputType)) {
      return input;
    }
    Map<Integer, RexNode> computed = new LinkedHashMap<>();
    List<RexNode> rowByRow = new ArrayList<>();
    List<ProjectOperator.Output> outputs = new ArrayList<>();
    for (RexNode expression : expressions) {
      ProjectOperator.Output output =
          needed.get(outputs.size()) ? pick(expression) : new ProjectOperator.Unused();
      if (output == null && prefersRowByRow(expression) && canGenerate(expression)) {
        output = new ProjectOperator.RowByRow(rowByRow.size());
        rowByRow.add(expression);
      } else if (output == null) {
        computed.put(outputs.size(), expand(expression));
      }
      outputs.add(output == null ? new ProjectOperator.Unused() : output);
    }
    Translator translator = new Translator(codegen, inputType, List.copyOf(computed.values()));
    computed.forEach(
        (c, expression) ->
            outputs.set(c, new ProjectOperator.Computed(translator.value(expression))));
    RowExpression code =
        rowByRow.isEmpty() ? null : RowCompiler.compile(codegen, inputType, rowByRow);
    List<RexNode> plain = computed.keySet().stream().map(expressions::get).toList();
    boolean twoForms =
        singleRows
            && plain.stream().anyMatch(RexCall.class::isInstance)
            && plain.stream().allMatch(ExpressionCompiler::hasTwoForms);
    return new ProjectOperator(
        input,
        List.copyOf(outputs),
        code,
        twoForms ? RowCompiler.deferred(codegen, inputType, plain, true) : null,
        translator.isThreadSafe() && (code == null || code.threadSafe()));
  }

  private ProjectOperator.@Nullable Output pick(RexNode expression) {
    if (CastEffect.withoutNullableCast(expression) instanceof RexInputRef column) {
      return new ProjectOperator.Picked(column.getIndex(), null);
    }
    // A cast that only allows NULL does nothing, unless it rounds a DECIMAL to its type.
    if (expression instanceof RexCall cast
        && cast.isA(SqlKind.CAST)
        && cast.type.isNullable()
        && !SqlTypeUtil.isDecimal(cast.type)
        && cast.operands.get(0) instanceof RexInputRef column
        && SqlTypeUtil.equalSansNullability(cast.type, column.getType())) {
      return new ProjectOperator.Picked(column.getIndex(), null);
    }
    if (SqlTypeName.INT_TYPES.contains(expression.getType().getSqlTypeName())
        && CastEffect.bareKey(expression) instanceof RexInputRef column) {
      return new ProjectOperator.Picked(
          column.getIndex(), ValueTypes.of(expression.getType(), codegen.typeFactory()));
    }
    return null;
  }

  private RexNode expand(RexNode expression) {
    return expression.accept(new Expander(codegen.current().getCluster().getRexBuilder()));
  }

  /** Generated code evaluates all operands of AND, and finds 1.0 distinct from 1.00. */
  private static boolean keepsGuards(RexNode expression) {
    if (!(expression instanceof RexCall call)) {
      return true;
    }
    return switch (call.getKind()) {
          case IS_DISTINCT_FROM, IS_NOT_DISTINCT_FROM -> false;
          case AND, OR, COALESCE ->
              Volatility.isPure(call)
                  && call.getOperands().stream().skip(1).allMatch(Fallibility::isHarmless);
          default -> true;
        }
        && call.getOperands().stream().allMatch(ExpressionCompiler::keepsGuards);
  }
}
