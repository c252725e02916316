package dev.sieve.logical.list;

import com.google.common.base.Suppliers;
import dev.sieve.runtime.expr.list.Parameter;
import dev.sieve.scalar.FunctionTable;
import dev.sieve.scalar.LiteralArithmetic;
import dev.sieve.scalar.Volatility;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.validate.SqlConformance;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.calcite.sql.validate.SqlUserDefinedFunction;
import org.apache.calcite.sql2rel.ConvertToChecked;
import org.jspecify.annotations.Nullable;

/** Works out the items that are the same for every row. */
public final class ConstantItems {
  /** Deeper expressions are not worth a set, and keep the search for one linear. */
  private static final int MAX_DEPTH = 32;

  /** Calcite generates other code for these functions under some conformances. */
  private static final Set<SqlOperator> BY_CONFORMANCE =
      Set.of(SqlStdOperatorTable.TRIM, SqlStdOperatorTable.REPLACE);

  private final RexBuilder rex;
  private final @Nullable SqlConformance conformance;
  private final ItemCompiler compiler;
  private final Supplier<RelNode> oneRow;

  /**
   * Starts with no item.
   *
   * @param conformance that of the statement that is being converted, or null for items of a plan
   */
  ConstantItems(RexBuilder rex, @Nullable SqlConformance conformance) {
    this.rex = rex;
    this.conformance = conformance;
    this.compiler =
        new ItemCompiler(rex, conformance == null ? SqlConformanceEnum.DEFAULT : conformance);
    this.oneRow =
        Suppliers.memoize(
            () ->
                LogicalValues.createOneRow(
                    RelOptCluster.create(new HepPlanner(HepProgram.builder().build()), rex)));
  }

  /** Whether the expression has one value for a whole execution, under any conformance. */
  public static boolean isConstant(RexNode node) {
    return isConstant(node, MAX_DEPTH) && !calls(node, BY_CONFORMANCE::contains);
  }

  private static boolean isConstant(RexNode node, int depth) {
    if (node.getClass() != RexCall.class) {
      // While a sub-query is converted, a negative parameter stands for a column of the outer row.
      return node instanceof RexLiteral
          || (node instanceof RexDynamicParam parameter && parameter.getIndex() >= 0);
    }
    return depth > 0
        && !(((RexCall) node).getOperator() instanceof ListOperator)
        && FunctionTable.volatility((RexCall) node) != Volatility.VOLATILE
        && ((RexCall) node).getOperands().stream().allMatch(o -> isConstant(o, depth - 1));
  }

  /** Whether {@link #value} gives what the expression would give in its statement. */
  boolean admits(RexNode node) {
    return conformance == null ? isConstant(node) : isConstant(node, MAX_DEPTH);
  }

  /** The value of an item that it {@link #admits}, or a {@link Deferred} if it is not known yet. */
  @Nullable Object value(RexNode constant) {
    RexNode node = RexUtil.removeNullabilityCast(rex.getTypeFactory(), constant);
    if (node instanceof RexLiteral literal) {
      return Literals.value(literal);
    } else if (constant instanceof RexDynamicParam parameter) {
      return new Parameter(parameter.getIndex(), false);
    }
    RexNode checked = checked(constant);
    if (folded(checked) instanceof RexLiteral literal) {
      return Literals.value(literal);
    }
    ComputedItem item = compiler.compile(checked);
    // A host's function may give each execution another value, such as the current user's id.
    // And the marks of exact times are yet to be rewritten.
    if (item.arguments().stream().anyMatch(Parameter.class::isInstance)
        || calls(constant, SqlUserDefinedFunction.class::isInstance)) {
      return item;
    }
    try {
      return item.value(
          name -> {
            throw new IllegalStateException(name + " is not known before the statement runs");
          });
    } catch (RuntimeException e) {
      // It needs the clock or the time zone; or it fails, which matters only if a row reaches it.
      return item;
    }
  }

  /** The literal that an expression comes to, if that can be found without compiling it. */
  private @Nullable RexNode folded(RexNode node) {
    if (!(node instanceof RexCall call)) {
      return node;
    }
    List<RexNode> operands = new ArrayList<>();
    for (RexNode operand : call.getOperands()) {
      if (!(folded(operand) instanceof RexLiteral literal)) {
        return null;
      }
      operands.add(literal);
    }
    return operands.isEmpty()
        ? null
        : LiteralArithmetic.evaluate(rex, call.clone(call.getType(), operands));
  }

  /** Calcite adds the overflow checks after converting, when it can no longer see into a list. */
  private RexNode checked(RexNode constant) {
    if (conformance == null) {
      return constant;
    }
    RelNode holder =
        LogicalProject.create(
            oneRow.get(), List.of(), List.of(constant), List.of("item"), Set.of());
    RelNode checked = new ConvertToChecked(rex, conformance.checkedArithmetic()).visit(holder);
    return ((Project) checked).getProjects().get(0);
  }

  private static boolean calls(RexNode node, Predicate<SqlOperator> wanted) {
    return node instanceof RexCall call
        && (wanted.test(call.getOperator())
            || call.getOperands().stream().anyMatch(operand -> calls(operand, wanted)));
  }
}
