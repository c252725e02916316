package dev.sieve.logical.list;

import dev.sieve.runtime.expr.list.Parameter;
import dev.sieve.scalar.corrected.Corrections;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.enumerable.RexToLixTranslator;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.linq4j.function.Function1;
import org.apache.calcite.linq4j.tree.BlockBuilder;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.ParameterExpression;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexExecutable;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgramBuilder;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.schema.FunctionContext;
import org.apache.calcite.schema.impl.ScalarFunctionImpl;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlConformance;
import org.apache.calcite.sql.validate.SqlUserDefinedFunction;
import org.apache.calcite.util.Pair;
import org.jspecify.annotations.Nullable;

/**
 * Compiles the items that are expressions, as Calcite compiles a statement's other expressions.
 *
 * <p>It compiles once per shape, with numbers, strings and dates as arguments, so that a list of
 * ten thousand casts costs one small class.
 */
final class ItemCompiler {
  private final RexBuilder rex;
  private final JavaTypeFactory types;
  private final SqlConformance conformance;
  private final Map<Pair<RexNode, String>, Function1<DataContext, @Nullable Object @Nullable []>>
      shapes = new HashMap<>();

  ItemCompiler(RexBuilder rex, SqlConformance conformance) {
    this.rex = rex;
    this.types =
        rex.getTypeFactory() instanceof JavaTypeFactory own
            ? own
            : new JavaTypeFactoryImpl(rex.getTypeFactory().getTypeSystem());
    this.conformance = conformance;
  }

  JavaTypeFactory types() {
    return types;
  }

  ComputedItem compile(RexNode expression) {
    Shaper shaper = new Shaper();
    RexNode shape = expression.accept(shaper);
    return new ComputedItem(
        expression,
        shapes.computeIfAbsent(RexUtil.makeKey(shape), key -> generate(shape)),
        shaper.arguments,
        this);
  }

  @SuppressWarnings("NullAway") // It cannot see the annotations of Calcite's class files.
  private Function1<DataContext, @Nullable Object @Nullable []> generate(RexNode shape) {
    RexProgramBuilder program = new RexProgramBuilder(types.builder().build(), rex);
    program.addProject(shape.accept(new Corrections(rex)), "item");
    ParameterExpression context = Expressions.parameter(Object.class, "context");
    BlockBuilder body = new BlockBuilder();
    body.add(
        Expressions.declare(
            Modifier.FINAL, DataContext.ROOT, Expressions.convert_(context, DataContext.class)));
    List<Expression> value =
        RexToLixTranslator.translateProjects(
            program.getProgram(),
            types,
            conformance,
            body,
            null,
            null,
            DataContext.ROOT,
            (block, field, type) -> {
              throw new IllegalStateException("A constant item reads no field");
            },
            null);
    body.add(Expressions.return_(null, Expressions.newArrayInit(Object.class, value)));
    String method =
        Expressions.toString(
            Expressions.methodDecl(
                Modifier.PUBLIC, Object[].class, "apply", List.of(context), body.toBlock()));
    return new RexExecutable(method, "an item of a list").getFunction();
  }

  /** Replaces literals and parameters by parameters that are numbered from zero. */
  private static final class Shaper extends RexShuttle {
    /** These read their operands after the first while code is generated. */
    private static final Set<SqlKind> NEED_LITERALS =
        Set.of(SqlKind.CAST, SqlKind.SAFE_CAST, SqlKind.FLOOR, SqlKind.CEIL, SqlKind.SEARCH);

    private final List<Object> arguments = new ArrayList<>();

    @Override
    public RexNode visitCall(RexCall call) {
      boolean seesLiterals = seesLiterals(call.getOperator());
      List<RexNode> operands = new ArrayList<>();
      for (RexNode operand : call.getOperands()) {
        boolean keep =
            (seesLiterals && RexUtil.isLiteral(operand, true))
                || (operand instanceof RexLiteral
                    && (operands.isEmpty() ? call.isA(SqlKind.EXTRACT) : call.isA(NEED_LITERALS)));
        operands.add(keep ? operand : operand.accept(this));
      }
      return call.clone(call.getType(), operands);
    }

    /** Whether a host's function may ask, or generates its own code from, what its operands are. */
    private static boolean seesLiterals(SqlOperator operator) {
      if (!(operator instanceof SqlUserDefinedFunction user)) {
        return false;
      }
      return !(user.getFunction() instanceof ScalarFunctionImpl function)
          || Arrays.stream(function.method.getDeclaringClass().getConstructors())
              .anyMatch(made -> List.of(made.getParameterTypes()).contains(FunctionContext.class));
    }

    @Override
    public RexNode visitDynamicParam(RexDynamicParam parameter) {
      return argument(new Parameter(parameter.getIndex(), false), parameter.getType());
    }

    @Override
    public RexNode visitLiteral(RexLiteral literal) {
      RelDataType type = literal.getType();
      Object value = Literals.value(literal);
      boolean plain =
          SqlTypeUtil.isNumeric(type)
              || SqlTypeUtil.isCharacter(type)
              || SqlTypeUtil.isDate(type)
              || SqlTypeUtil.isTimestamp(type);
      return plain && value != null ? argument(value, type) : literal;
    }

    private RexNode argument(Object value, RelDataType type) {
      arguments.add(value);
      return new RexDynamicParam(type, arguments.size() - 1);
    }
  }
}
