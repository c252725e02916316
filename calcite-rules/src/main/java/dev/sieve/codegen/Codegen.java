package dev.sieve.codegen;

import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.RowExpression;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.scan.rows.RowInput;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.adapter.enumerable.PhysType;
import org.apache.calcite.adapter.enumerable.PhysTypeImpl;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.linq4j.tree.BlockBuilder;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Generates the code of one fragment: a connected group of Sieve's nodes, with rows in and rows
 * out.
 */
public final class Codegen {
  private final EnumerableRelImplementor implementor;
  private final SieveRel top;
  private final BlockBuilder block = new BlockBuilder();
  private final List<Expression> generated = new ArrayList<>();

  /** The node that is being implemented. */
  private RelNode current;

  public Codegen(EnumerableRelImplementor implementor, SieveRel top) {
    this.implementor = implementor;
    this.top = top;
    this.current = top;
  }

  public JavaTypeFactory typeFactory() {
    return implementor.getTypeFactory();
  }

  /** The batches of a node, which may be one of Calcite's. */
  public Operator input(RelNode input, ImmutableBitSet needed) {
    RelNode parent = current;
    current = input;
    Operator operator =
        input instanceof SieveRel sieve
            ? sieve.implementBatches(this, needed)
            : readRows((EnumerableRel) input, needed);
    current = parent;
    return operator.observedAs(input.getId(), parent.getId());
  }

  /** A three-valued predicate over the batches of a node. */
  public Condition condition(RelNode input, RexNode predicate) {
    Condition columnar = ColumnConditions.of(predicate, input, this);
    return columnar != null ? columnar : Condition.of(expression(input.getRowType(), predicate));
  }

  /** Generated code for an expression over one row. */
  public RowExpression expression(RelDataType inputType, RexNode expression) {
    RowCompiler compiler = compiler(List.of(inputType));
    return compiler.finish(compiler.value(expression), this);
  }

  /**
   * Generated code that gives the values of some expressions over one row, as an {@code Object[]}.
   */
  public RowExpression expressions(RelDataType inputType, List<RexNode> expressions) {
    RowCompiler compiler = compiler(List.of(inputType));
    return compiler.finish(
        Expressions.newArrayInit(Object.class, compiler.stored(expressions, null)), this);
  }

  /** Generated code for the AND of some predicates over a pair of rows. It stops at a FALSE one. */
  public RowExpression conjunction(
      RelDataType leftType, RelDataType rightType, List<RexNode> conjuncts) {
    RowCompiler compiler = compiler(List.of(leftType, rightType));
    return compiler.finish(compiler.conjunction(conjuncts), this);
  }

  /** Ends the fragment, whose rows are these expressions over the batches of an operator. */
  public EnumerableRel.Result rows(
      Operator operator,
      RelDataType inputType,
      List<? extends RexNode> projects,
      EnumerableRel.Prefer pref) {
    PhysType physType = PhysTypeImpl.of(typeFactory(), top.getRowType(), pref.preferArray());
    RowCompiler compiler = compiler(List.of(inputType));
    RowExpression row = compiler.finish(physType.record(compiler.stored(projects, physType)), this);
    Fragment fragment =
        new Fragment(operator, row, top.settings(), EarlyStop.appliesTo(implementor, top));
    block.add(
        Expressions.return_(
            null,
            Expressions.call(
                implementor.stash(fragment, Fragment.class),
                "bind",
                DataContext.ROOT,
                Expressions.newArrayInit(Object.class, generated))));
    return implementor.result(physType, block.toBlock());
  }

  /** An array of one element, made anew each time the fragment is bound to its variables. */
  public Context.Slot<Object[]> cell() {
    return slot(
        Expressions.newArrayBounds(Object.class, 1, Expressions.constant(1)), Object[].class);
  }

  /** Has the generated code make an object for each run. */
  <T> Context.Slot<T> slot(Expression object, Class<T> type) {
    generated.add(object);
    return new Context.Slot<>(generated.size() - 1, type);
  }

  private RowCompiler compiler(List<RelDataType> inputTypes) {
    return new RowCompiler(implementor, current, inputTypes);
  }

  private Operator readRows(EnumerableRel input, ImmutableBitSet needed) {
    EnumerableRel.Result result = input.implement(implementor, EnumerableRel.Prefer.ARRAY);
    Context.Slot<Object> rows = slot(block.append("input", result.block, false), Object.class);
    return new RowInput(
        rows, RowLayouts.of(result.physType, needed, this), EarlyStop.isStream(input));
  }
}
