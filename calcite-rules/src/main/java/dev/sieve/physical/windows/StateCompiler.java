package dev.sieve.physical.windows;

import com.google.common.collect.Iterables;
import dev.sieve.codegen.Codegen;
import dev.sieve.codegen.RowCompiler;
import dev.sieve.runtime.window.FrameState;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.adapter.enumerable.AggContext;
import org.apache.calcite.adapter.enumerable.AggImplementor;
import org.apache.calcite.adapter.enumerable.RexToLixTranslator;
import org.apache.calcite.adapter.enumerable.impl.AggAddContextImpl;
import org.apache.calcite.adapter.enumerable.impl.AggResetContextImpl;
import org.apache.calcite.adapter.enumerable.impl.AggResultContextImpl;
import org.apache.calcite.linq4j.tree.BlockBuilder;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.MemberDeclaration;
import org.apache.calcite.linq4j.tree.ParameterExpression;
import org.apache.calcite.rel.core.Window;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Has Calcite's implementor of an aggregate function write a {@link FrameState}. */
record StateCompiler(SqlAggFunction aggregation, Window.RexWinAggCall call, Codegen codegen)
    implements AggContext {
  /** Returns the code that makes the state. */
  Expression compile(AggImplementor implementor) {
    List<Expression> fields = new ArrayList<>();
    List<MemberDeclaration> members = new ArrayList<>();
    for (Type type : implementor.getStateType(this)) {
      ParameterExpression field = Expressions.parameter(type, "sieveState" + fields.size());
      fields.add(field);
      members.add(Expressions.fieldDecl(0, field));
    }
    BlockBuilder reset = new BlockBuilder();
    implementor.implementReset(this, new AggResetContextImpl(reset, fields) {});
    BlockBuilder add = new BlockBuilder();
    implementor.implementAdd(this, new Adding(add, fields));
    BlockBuilder result = new BlockBuilder();
    Expression value =
        implementor.implementResult(
            this, new AggResultContextImpl(result, null, fields, null, null));
    result.add(Expressions.return_(null, Expressions.box(value)));
    members.add(
        Expressions.methodDecl(Modifier.PUBLIC, void.class, "reset", List.of(), reset.toBlock()));
    members.add(
        Expressions.methodDecl(
            Modifier.PUBLIC, void.class, "add", RowCompiler.ROW_PARAMETERS, add.toBlock()));
    members.add(
        Expressions.methodDecl(
            Modifier.PUBLIC, Object.class, "result", List.of(), result.toBlock()));
    return Expressions.new_(FrameState.class, List.of(), members);
  }

  private final class Adding extends AggAddContextImpl {
    Adding(BlockBuilder block, List<Expression> fields) {
      super(block, fields);
    }

    @Override
    public List<RexNode> rexArguments() {
      return call.operands;
    }

    @Override
    public @Nullable RexNode rexFilterArgument() {
      return null;
    }

    @Override
    public RexToLixTranslator rowTranslator() {
      return RexToLixTranslator.forAggregation(
          codegen.typeFactory(),
          currentBlock(),
          (block, column, storage) -> RowCompiler.read(column, javaClass(typeAt(column)), storage),
          codegen.implementor().getConformance());
    }

    private RelDataType typeAt(int column) {
      return Iterables.find(call.operands, operand -> ((RexInputRef) operand).getIndex() == column)
          .getType();
    }
  }

  @Override
  public RelDataType returnRelType() {
    return call.type;
  }

  @Override
  public Type returnType() {
    return javaClass(call.type);
  }

  @Override
  public List<? extends RelDataType> parameterRelTypes() {
    return RexUtil.types(call.operands);
  }

  @Override
  public List<? extends Type> parameterTypes() {
    return parameterRelTypes().stream().map(this::javaClass).toList();
  }

  @Override
  public List<Integer> keyOrdinals() {
    return List.of();
  }

  @Override
  public List<? extends RelDataType> keyRelTypes() {
    return List.of();
  }

  @Override
  public List<? extends Type> keyTypes() {
    return List.of();
  }

  @Override
  public List<ImmutableBitSet> groupSets() {
    return List.of();
  }

  private Type javaClass(RelDataType type) {
    return codegen.typeFactory().getJavaClass(type) instanceof Class<?> known
        ? known
        : Object[].class;
  }
}
