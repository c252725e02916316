package dev.sieve.codegen;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.scan.rows.FieldReader;
import dev.sieve.runtime.scan.rows.RowLayout;
import dev.sieve.runtime.vector.ValueType;
import dev.sieve.scalar.KeyTypes;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.apache.calcite.adapter.enumerable.JavaRowFormat;
import org.apache.calcite.adapter.enumerable.PhysType;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.MemberDeclaration;
import org.apache.calcite.linq4j.tree.ParameterExpression;
import org.apache.calcite.linq4j.tree.Statement;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.util.ImmutableBitSet;

/** Describes Calcite's row formats to the runtime, and generates accessors where it needs them. */
public final class RowLayouts {
  private static final ParameterExpression ROW = Expressions.parameter(Object.class, "sieveRow");
  private static final ParameterExpression FIELD = Expressions.parameter(int.class, "sieveField");
  private static final Set<Type> INTEGERS = Set.of(byte.class, short.class, int.class, long.class);

  private RowLayouts() {}

  /** The layout of rows that are {@code Object[]}s. */
  public static RowLayout arrays(RelDataType rowType, ImmutableBitSet needed, Codegen codegen) {
    return layout(rowType, needed, codegen, context -> FieldReader.ARRAYS);
  }

  static RowLayout of(PhysType physType, ImmutableBitSet needed, Codegen codegen) {
    RelDataType rowType = physType.getRowType();
    List<Integer> used = needed.asList();
    if (physType.getFormat() == JavaRowFormat.SCALAR || used.isEmpty()) {
      return layout(rowType, needed, codegen, context -> FieldReader.SCALARS);
    }
    if (physType.getFormat() == JavaRowFormat.ARRAY) {
      return arrays(rowType, needed, codegen);
    }
    Expression row = Expressions.convert_(ROW, physType.getJavaRowType());
    IntFunction<Expression> field =
        index ->
            physType.fieldReference(
                row, index, physType.getFormat() == JavaRowFormat.CUSTOM ? null : Object.class);
    List<Integer> primitive =
        used.stream().filter(index -> INTEGERS.contains(field.apply(index).getType())).toList();
    Expression reader =
        Expressions.new_(
            FieldReader.class,
            List.of(),
            List.of(
                accessor("get", Object.class, used, index -> Expressions.box(field.apply(index))),
                accessor("getLong", long.class, primitive, field),
                isPrimitive(primitive)));
    Context.Slot<FieldReader> slot = codegen.slot(reader, FieldReader.class);
    return layout(rowType, needed, codegen, context -> context.get(slot));
  }

  private static RowLayout layout(
      RelDataType rowType,
      ImmutableBitSet needed,
      Codegen codegen,
      Function<Context, FieldReader> reader) {
    Map<Integer, ValueType> integers = new HashMap<>();
    for (int field : needed) {
      ValueType type =
          KeyTypes.boxing(rowType.getFieldList().get(field).getType(), codegen.typeFactory());
      if (type != null) {
        integers.put(field, type);
      }
    }
    return new RowLayout(
        rowType.getFieldCount(), List.copyOf(needed.asList()), Map.copyOf(integers), reader);
  }

  private static MemberDeclaration isPrimitive(List<Integer> fields) {
    Expression any =
        Expressions.foldOr(
            fields.stream()
                .<Expression>map(field -> Expressions.equal(FIELD, Expressions.constant(field)))
                .toList());
    return Expressions.methodDecl(
        Modifier.PUBLIC,
        boolean.class,
        "isPrimitive",
        List.of(FIELD),
        Expressions.block(Expressions.return_(null, any)));
  }

  private static MemberDeclaration accessor(
      String name, Type type, List<Integer> fields, IntFunction<Expression> field) {
    return Expressions.methodDecl(
        Modifier.PUBLIC, type, name, List.of(ROW, FIELD), Expressions.block(choose(fields, field)));
  }

  /** A binary search for the field, so that a wide row costs no more than a few comparisons. */
  private static Statement choose(List<Integer> fields, IntFunction<Expression> field) {
    if (fields.size() <= 1) {
      return Expressions.return_(
          null, fields.isEmpty() ? Expressions.constant(0L) : field.apply(fields.get(0)));
    }
    int middle = fields.size() / 2;
    return Expressions.ifThenElse(
        Expressions.lessThan(FIELD, Expressions.constant(fields.get(middle))),
        choose(fields.subList(0, middle), field),
        choose(fields.subList(middle, fields.size()), field));
  }
}
