package dev.sieve.physical.aggregates;

import dev.sieve.codegen.RowCompiler;
import dev.sieve.runtime.aggregate.function.GeneratedState;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.adapter.enumerable.AggContext;
import org.apache.calcite.adapter.enumerable.AggImplementor;
import org.apache.calcite.adapter.enumerable.RexToLixTranslator;
import org.apache.calcite.adapter.enumerable.impl.AggAddContextImpl;
import org.apache.calcite.adapter.enumerable.impl.AggResetContextImpl;
import org.apache.calcite.adapter.enumerable.impl.AggResultContextImpl;
import org.apache.calcite.linq4j.tree.BlockBuilder;
import org.apache.calcite.linq4j.tree.BlockStatement;
import org.apache.calcite.linq4j.tree.Blocks;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.MemberDeclaration;
import org.apache.calcite.linq4j.tree.ParameterExpression;
import org.apache.calcite.linq4j.tree.Primitive;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Has Calcite's implementor of an aggregate function write a {@link GeneratedState}. */
record StateGenerator(Invocation call) implements AggContext {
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
    Expression objects =
        Expressions.newArrayInit(
            Object.class, fields.stream().filter(field -> !Primitive.is(field.type)).toList());
    members.add(method(void.class, "reset", List.of(), reset.toBlock()));
    members.add(method(void.class, "add", RowCompiler.ROW_PARAMETERS, add.toBlock()));
    members.add(method(Object.class, "result", List.of(), result.toBlock()));
    members.add(method(Object[].class, "objects", List.of(), Blocks.toFunctionBlock(objects)));
    return Expressions.new_(GeneratedState.class, List.of(), members);
  }

  private static MemberDeclaration method(
      Type returned, String name, List<ParameterExpression> parameters, BlockStatement body) {
    return Expressions.methodDecl(Modifier.PUBLIC, returned, name, parameters, body);
  }

  private final class Adding extends AggAddContextImpl {
    Adding(BlockBuilder block, List<Expression> fields) {
      super(block, fields);
    }

    @Override
    public List<RexNode> rexArguments() {
      return IntStream.range(0, call.columns().size())
          .<RexNode>mapToObj(i -> new RexInputRef(call.columns().get(i), call.types().get(i)))
          .toList();
    }

    @Override
    public @Nullable RexNode rexFilterArgument() {
      return null;
    }

    @Override
    public RexToLixTranslator rowTranslator() {
      return RexToLixTranslator.forAggregation(
          call.codegen().typeFactory(),
          currentBlock(),
          (block, column, storage) ->
              RowCompiler.read(
                  column, parameterTypes().get(call.columns().indexOf(column)), storage),
          call.codegen().implementor().getConformance());
    }
  }

  @Override
  public SqlAggFunction aggregation() {
    return call.function();
  }

  @Override
  public RelDataType returnRelType() {
    return call.type();
  }

  @Override
  public Type returnType() {
    return call.javaClass(call.type());
  }

  @Override
  public List<? extends RelDataType> parameterRelTypes() {
    return call.types();
  }

  @Override
  public List<? extends Type> parameterTypes() {
    return call.types().stream().map(call::javaClass).toList();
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
}
