package dev.sieve.codegen;

import dev.sieve.runtime.scan.rows.FieldReader;
import dev.sieve.runtime.scan.rows.RowLayout;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import org.apache.calcite.adapter.enumerable.JavaRowFormat;
import org.apache.calcite.adapter.enumerable.PhysType;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.MemberDeclaration;
import org.apache.calcite.linq4j.tree.ParameterExpression;
import org.apache.calcite.linq4j.tree.Statement;
import org.apache.calcite.util.ImmutableBitSet;

/** Describes Calcite's row formats to the runtime, and generates accessors where it needs them. */
final class RowLayouts {
  private static final ParameterExpression ROW = Expressions.parameter(Object.class, "sieveRow");
  private static final ParameterExpression FIELD = Expressions.parameter(int.class, "sieveField");
  private static final Set<Type> INTEGERS = Set.of(byte.class, short.class, int.class, long.class);

  private RowLayouts() {}

  static RowLayout of(PhysType physType, ImmutableBitSet needed, Codegen codegen) {
    int width = physType.getRowType().getFieldCount();
    List<Integer> used = needed.asList();
    if (physType.getFormat() == JavaRowFormat.SCALAR) {
      return new RowLayout.ScalarRows();
    }
    if (physType.getFormat() == JavaRowFormat.ARRAY || used.isEmpty()) {
      return new RowLayout.ArrayRows(width, List.copyOf(used));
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
                accessor("getLong", long.class, primitive, field)));
    return new RowLayout.ObjectRows(
        width, List.copyOf(used), Set.copyOf(primitive), codegen.slot(reader, FieldReader.class));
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
