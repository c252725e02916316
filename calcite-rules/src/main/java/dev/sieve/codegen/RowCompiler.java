package dev.sieve.codegen;

import com.google.common.base.CaseFormat;
import com.google.common.collect.ImmutableList;
import dev.sieve.codegen.mend.KeptObjects;
import dev.sieve.codegen.mend.NullItems;
import dev.sieve.codegen.mend.UnsharedState;
import dev.sieve.runtime.expr.HotCode;
import dev.sieve.runtime.expr.RowCode;
import dev.sieve.runtime.expr.RowExpression;
import dev.sieve.runtime.expr.ScalarFunction;
import dev.sieve.runtime.expr.function.WordCall;
import dev.sieve.runtime.expr.function.WordColumn;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Column;
import dev.sieve.scalar.CastEffect;
import dev.sieve.scalar.InternalFunction;
import dev.sieve.scalar.RuntimeCall;
import dev.sieve.scalar.Volatility;
import dev.sieve.scalar.corrected.Corrections;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.adapter.enumerable.CallImplementor;
import org.apache.calcite.adapter.enumerable.EnumUtils;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.adapter.enumerable.PhysType;
import org.apache.calcite.adapter.enumerable.RexToLixTranslator;
import org.apache.calcite.linq4j.tree.BlockBuilder;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.MemberDeclaration;
import org.apache.calcite.linq4j.tree.ParameterExpression;
import org.apache.calcite.linq4j.tree.Primitive;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLambda;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlConformance;
import org.jspecify.annotations.Nullable;

/** Compiles scalar expressions, through Calcite's translator, to one {@link RowCode} class. */
public final class RowCompiler {
  private static final ParameterExpression COLUMNS = parameter(Column[].class, "sieveColumns");
  private static final ParameterExpression ROW = parameter(int.class, "sieveRow");
  private static final ParameterExpression FUNCTIONS =
      parameter(ScalarFunction[].class, "sieveFunctions");

  private static final ParameterExpression STATE = parameter(Object[].class, "sieveState");
  private static final List<ParameterExpression> PARAMETERS =
      List.of(COLUMNS, ROW, FUNCTIONS, STATE);

  /** What a generated method must be passed to {@link #read} a row. */
  public static final ImmutableList<ParameterExpression> ROW_PARAMETERS =
      ImmutableList.of(COLUMNS, ROW);

  /**
   * A part of an expression with more nodes than this gets its own method, since Java limits their
   * size.
   */
  private static final int LONG_PREDICATE = 100;

  private final EnumerableRelImplementor implementor;
  private final RelNode owner;
  private final RelDataType inputType;
  private BlockBuilder body = new BlockBuilder();
  private final List<ScalarFunction.Factory> functions = new ArrayList<>();
  private boolean threadSafe = true;
  private boolean readsWords;
  private int links;

  private RowCompiler(EnumerableRelImplementor implementor, RelNode owner, RelDataType inputType) {
    this.implementor = implementor;
    this.owner = owner;
    this.inputType = inputType;
  }

  private RowCompiler(Codegen codegen, RelDataType inputType) {
    this(codegen.implementor(), codegen.current(), inputType);
  }

  /**
   * Code that is generated and compiled only once it is hot, apart from its statement's.
   *
   * @param array whether it gives an {@code Object[]}, and not the value of its one expression
   */
  public static HotCode<RowExpression> deferred(
      Codegen codegen, RelDataType inputType, List<RexNode> expressions, boolean array) {
    RexBuilder rex = codegen.current().getCluster().getRexBuilder();
    SqlConformance conformance = codegen.implementor().getConformance();
    return new HotCode<>(
        () -> {
          RelOptCluster cluster = GivenCode.newCluster(rex);
          RowCompiler compiler =
              new RowCompiler(
                  CompiledPlan.implementor(rex, conformance),
                  LogicalValues.createEmpty(cluster, inputType),
                  inputType);
          List<Expression> values = compiler.stored(expressions, null);
          return compiler.finish(
              array ? Expressions.newArrayInit(Object.class, values) : values.get(0),
              code -> GivenCode.compileObject(cluster, compiler.implementor, code, RowCode.class));
        });
  }

  /** Generated code for an expression over one row. */
  public static RowExpression compile(Codegen codegen, RelDataType inputType, RexNode expression) {
    RowCompiler compiler = new RowCompiler(codegen, inputType);
    return compiler.finish(compiler.stored(List.of(expression), null).get(0), codegen);
  }

  /** The same for a {@link WordCall}, whose arguments are the fields of the row. */
  public static RowExpression compileOnWords(
      Codegen codegen, RelDataType inputType, RexNode expression) {
    RowCompiler compiler = new RowCompiler(codegen, inputType);
    compiler.readsWords = true;
    Expression value = Expressions.box(compiler.value(expression));
    return compiler.finish(
        Expressions.call(
            wordColumn(inputType.getFieldCount()),
            "set",
            ROW,
            Expressions.convert_(value, Number.class)),
        codegen);
  }

  /** Generated code that gives the values of some expressions as an {@code Object[]}. */
  public static RowExpression compile(
      Codegen codegen, RelDataType inputType, List<RexNode> expressions) {
    RowCompiler compiler = new RowCompiler(codegen, inputType);
    return compiler.finish(
        Expressions.newArrayInit(Object.class, compiler.stored(expressions, null)), codegen);
  }

  /** Generated code that makes a row of this physical type. */
  static RowExpression compile(
      Codegen codegen, RelDataType inputType, List<? extends RexNode> fields, PhysType row) {
    RowCompiler compiler = new RowCompiler(codegen, inputType);
    return compiler.finish(row.record(compiler.stored(fields, row)), codegen);
  }

  /** An expression's value. */
  private Expression value(RexNode expression) {
    return translate(List.of(expression), null).get(0);
  }

  /** The values as a row stores them: the given row, or an {@code Object[]}. */
  private List<Expression> stored(List<? extends RexNode> expressions, @Nullable PhysType row) {
    List<Type> types =
        IntStream.range(0, expressions.size())
            .mapToObj(i -> row == null ? Object.class : row.getJavaFieldType(i))
            .toList();
    return translate(expressions, types);
  }

  /** Declares the class, whose method returns this expression. */
  private RowExpression finish(Expression result, Codegen codegen) {
    return finish(
        result,
        code -> {
          Context.Slot<RowCode> slot = codegen.slot(code, RowCode.class);
          return context -> context.get(slot);
        });
  }

  private RowExpression finish(
      Expression result, Function<Expression, Function<Context, RowCode>> declare) {
    KeptObjects kept = new KeptObjects(STATE);
    // The class of a lambda or of a long predicate has such objects in static fields by now.
    Expression code =
        instance(result).accept(new NullItems()).accept(kept).accept(new UnsharedState(STATE));
    return new RowExpression(
        declare.apply(code), List.copyOf(functions), kept.makers(), threadSafe);
  }

  /** A predicate's value, from a method of its own. */
  private Expression apart(RexNode predicate) {
    BlockBuilder outer = body;
    body = new BlockBuilder();
    Expression code = instance(value(predicate));
    body = outer;
    return Expressions.call(code, "apply", PARAMETERS.toArray(Expression[]::new));
  }

  private Expression instance(Expression result) {
    body.add(Expressions.return_(null, Expressions.box(result)));
    MemberDeclaration apply =
        Expressions.methodDecl(Modifier.PUBLIC, Object.class, "apply", PARAMETERS, body.toBlock());
    return Expressions.new_(RowCode.class, List.of(), List.of(apply));
  }

  private List<Expression> translate(
      List<? extends RexNode> expressions, @Nullable List<Type> storageTypes) {
    threadSafe &= expressions.stream().allMatch(Volatility::isPure);
    RexToLixTranslator translator =
        RexToLixTranslator.forAggregation(
                implementor.getTypeFactory(), body, this::field, implementor.getConformance())
            .setCorrelates(implementor::getCorrelVariableGetter);
    List<RexNode> linked =
        new Linker()
            .visitList(new Corrections(owner.getCluster().getRexBuilder()).visitList(expressions));
    return storageTypes == null
        ? translator.translateList(linked)
        : translator.translateList(linked, storageTypes);
  }

  /** It is final so that the class of an SQL lambda can read it. */
  private static ParameterExpression parameter(Type type, String name) {
    return Expressions.parameter(Modifier.FINAL, type, name);
  }

  private Expression field(BlockBuilder unused, int index, @Nullable Type storageType) {
    Type type =
        implementor.getTypeFactory().getJavaClass(inputType.getFieldList().get(index).getType());
    return readsWords
        ? EnumUtils.convert(word(index, type), storageType == null ? type : storageType)
        : read(index, type, storageType);
  }

  private static Expression word(int index, Type type) {
    Primitive primitive = Objects.requireNonNull(Primitive.ofBoxOr(type));
    String getter =
        "get" + CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, primitive.name());
    Expression value = Expressions.call(wordColumn(index), getter, ROW);
    return Primitive.is(type)
        ? value
        : Expressions.condition(
            Expressions.call(wordColumn(index), "isNull", ROW),
            Expressions.constant(null, type),
            Expressions.box(value));
  }

  private static Expression wordColumn(int index) {
    return Expressions.convert_(
        Expressions.arrayIndex(COLUMNS, Expressions.constant(index)), WordColumn.class);
  }

  /** Reads a field, and converts it as Calcite converts a field of an {@code Object[]} row. */
  public static Expression read(int index, Type type, @Nullable Type storageType) {
    Class<?> fieldClass = type instanceof Class<?> known ? known : Object[].class;
    Expression value =
        Expressions.call(Expressions.arrayIndex(COLUMNS, Expressions.constant(index)), "get", ROW);
    // Calcite has no conversion from Object to these, since it reads them from typed fields.
    if (fieldClass == char.class || fieldClass == java.util.Date.class) {
      Expression typed = Expressions.convert_(value, Primitive.box(fieldClass));
      return fieldClass == char.class ? Expressions.unbox(typed) : typed;
    }
    if (storageType == null) {
      return EnumUtils.convert(value, fieldClass);
    }
    boolean jdbcDate = java.util.Date.class.isAssignableFrom(fieldClass);
    return EnumUtils.convert(value, jdbcDate ? fieldClass : Object.class, storageType);
  }

  /**
   * Replaces each {@link RuntimeCall}, and each long predicate, by a function that Calcite can
   * compile.
   */
  private final class Linker extends RexShuttle {
    @Override
    public RexNode visitCall(RexCall call) {
      // Calcite's cast takes every collection for a List, which an array in a field is not.
      if (CastEffect.withoutNullableCast(call) instanceof RexInputRef column) {
        return column;
      }
      List<RexNode> operands = call.getOperands().stream().map(this::visitOperand).toList();
      if (!(call.getOperator() instanceof RuntimeCall runtime)) {
        return operands.equals(call.getOperands()) ? call : call.clone(call.getType(), operands);
      }
      Expression function =
          Expressions.arrayIndex(FUNCTIONS, Expressions.constant(functions.size()));
      functions.add(runtime.implement(call, owner));
      return link(
          call.getType(),
          operands,
          (translator, linked, nullAs) ->
              Expressions.call(
                  function,
                  "apply",
                  Expressions.newArrayInit(
                      Object.class, translator.translateList(linked.getOperands()))));
    }

    /** A lambda has no runtime calls, and another method could not see its parameters. */
    @Override
    public RexNode visitLambda(RexLambda lambda) {
      return lambda;
    }

    private RexNode visitOperand(RexNode operand) {
      return SqlTypeUtil.isBoolean(operand.getType()) && operand.nodeCount() > LONG_PREDICATE
          ? link(operand.getType(), List.of(), (translator, linked, nullAs) -> apart(operand))
          : operand.accept(this);
    }

    private RexNode link(RelDataType type, List<RexNode> operands, CallImplementor code) {
      SqlOperator operator =
          new InternalFunction("SIEVE_FUNCTION_" + links++, ReturnTypes.explicit(type), code);
      return owner.getCluster().getRexBuilder().makeCall(type, operator, operands);
    }
  }
}
