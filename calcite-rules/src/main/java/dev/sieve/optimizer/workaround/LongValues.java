package dev.sieve.optimizer.workaround;

import static java.util.Objects.requireNonNull;

import dev.sieve.logical.Nodes;
import dev.sieve.scalar.KeyTypes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.adapter.enumerable.EnumerableValues;
import org.apache.calcite.adapter.enumerable.JavaRowFormat;
import org.apache.calcite.adapter.enumerable.PhysType;
import org.apache.calcite.adapter.enumerable.PhysTypeImpl;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.linq4j.tree.Blocks;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.Primitive;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactoryImpl;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.BuiltInMethod;
import org.jspecify.annotations.Nullable;

/**
 * A VALUES whose rows are kept as objects beside the generated code.
 *
 * <p>The fault: Calcite writes each value into one Java method, which may not pass 64 KB.
 */
final class LongValues extends Values implements EnumerableRel {
  /** A value takes up to 30 bytes of code, and other nodes share the method. */
  private static final int MAX_GENERATED = 200;

  private LongValues(Values values, RelTraitSet traits) {
    super(values.getCluster(), values.getRowType(), values.tuples, traits);
  }

  /** Returns one of these in place of a long VALUES of Calcite's, and any other node as it is. */
  static RelNode replace(RelNode rel) {
    return rel instanceof EnumerableValues values
            && (long) values.tuples.size() * Nodes.width(rel) > MAX_GENERATED
            && values.getRowType().getFieldList().stream().allMatch(f -> isReadable(f.getType()))
        ? new LongValues(values, values.getTraitSet())
        : rel;
  }

  private static boolean isReadable(RelDataType type) {
    return !RelDataTypeFactoryImpl.isJavaType(type)
        && switch (type.getSqlTypeName()) {
          case NULL, BOOLEAN, UUID, DATE, TIME, TIMESTAMP, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> true;
          default ->
              SqlTypeUtil.isString(type)
                  || SqlTypeUtil.isInterval(type)
                  || (SqlTypeUtil.isNumeric(type) && !KeyTypes.isUnsigned(type));
        };
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new LongValues(this, traits);
  }

  @Override
  public Result implement(EnumerableRelImplementor implementor, Prefer prefer) {
    JavaTypeFactory types = implementor.getTypeFactory();
    PhysType layout = PhysTypeImpl.of(types, getRowType(), JavaRowFormat.ARRAY);
    List<@Nullable Object> rows = new ArrayList<>(tuples.size());
    for (List<RexLiteral> tuple : tuples) {
      @Nullable Object[] row = new Object[tuple.size()];
      Arrays.setAll(row, i -> value(tuple.get(i), Primitive.box(layout.fieldClass(i))));
      rows.add(layout.getFormat() == JavaRowFormat.SCALAR ? row[0] : row);
    }
    Expression all =
        Expressions.call(
            BuiltInMethod.AS_ENUMERABLE.method, implementor.stash(rows.toArray(), Object[].class));
    return implementor.result(layout, Blocks.toBlock(all));
  }

  private static @Nullable Object value(RexLiteral literal, Class<?> type) {
    if (literal.isNull()) {
      return null;
    } else if (literal.getValue() instanceof Number number && Primitive.isBox(type)) {
      return requireNonNull(Primitive.ofBox(type)).number(number);
    }
    return literal.getValueAs(type);
  }
}
