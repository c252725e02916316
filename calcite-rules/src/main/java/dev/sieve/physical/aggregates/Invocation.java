package dev.sieve.physical.aggregates;

import com.google.common.base.Enums;
import dev.sieve.codegen.Codegen;
import dev.sieve.codegen.SieveRel;
import dev.sieve.runtime.aggregate.exact.NumberType;
import dev.sieve.runtime.aggregate.function.Argument;
import dev.sieve.runtime.vector.KeyType;
import dev.sieve.runtime.vector.ValueType;
import dev.sieve.scalar.KeyTypes;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.linq4j.tree.Primitive;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlAggFunction;
import org.jspecify.annotations.Nullable;

/**
 * A call of an aggregate function, as a grouping or a window has it.
 *
 * @param columns those of the arguments
 * @param types those of the arguments
 * @param type that of the result
 * @param second the value of the second argument, if it is known to be a constant
 */
record Invocation(
    SqlAggFunction function,
    List<Integer> columns,
    List<RelDataType> types,
    RelDataType type,
    @Nullable Object second,
    Codegen codegen) {
  /** Whether strings are better read as bytes. */
  boolean isColumnar() {
    return SieveRel.isColumnar(codegen.current());
  }

  /** An argument, in the form in which Calcite holds its type. */
  Argument value(int index) {
    return held(columns.get(index), types.get(index));
  }

  /** The same, but a string or a binary that can be compared as bytes is read as bytes. */
  Argument comparable(int index) {
    RelDataType own = types.get(index);
    Type javaClass = codegen.typeFactory().getJavaClass(own);
    boolean text = javaClass.equals(String.class) && KeyTypes.collator(own) == null;
    return isColumnar() && (text || javaClass.equals(ByteString.class))
        ? new Argument(columns.get(index), text ? ValueType.TEXT : ValueType.BINARY, 0)
        : value(index);
  }

  /** An argument that is a number of any type. An unsigned one is read as a decimal. */
  Argument number(int index) {
    Argument value = value(index);
    return value.type() == ValueType.OBJECT
        ? new Argument(value.column(), ValueType.DECIMAL, 0)
        : value;
  }

  /** The value of the second argument if it is constant, and this one if there is none. */
  @Nullable Object secondOr(Object absent) {
    return columns.size() > 1 ? second : absent;
  }

  /** The form and the scale of the result. */
  Argument result() {
    return held(0, type);
  }

  KeyType keys(int index) {
    return GroupKeys.typeOf(types.get(index), isColumnar());
  }

  boolean takesNumbers() {
    return types.stream().allMatch(each -> Formulas.kind(each) != null);
  }

  Class<?> javaClass(RelDataType of) {
    return codegen.typeFactory().getJavaClass(of) instanceof Class<?> known
        ? known
        : Object[].class;
  }

  private Argument held(int column, RelDataType of) {
    Class<?> javaClass = javaClass(of);
    ValueType form = javaClass == BigDecimal.class ? ValueType.DECIMAL : ValueType.OBJECT;
    Primitive primitive = Primitive.ofBoxOr(javaClass);
    if (primitive != null) {
      form = Enums.getIfPresent(ValueType.class, primitive.name()).or(ValueType.OBJECT);
    }
    return new Argument(
        column, form, Formulas.kind(of) == NumberType.Kind.DECIMAL ? of.getScale() : 0);
  }
}
