package dev.sieve.prepare.cache;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.Function;
import org.apache.calcite.schema.impl.AggregateFunctionImpl;
import org.apache.calcite.schema.impl.ScalarFunctionImpl;
import org.apache.calcite.schema.impl.ViewTableMacro;
import org.apache.calcite.schema.lookup.LikePattern;
import org.jspecify.annotations.Nullable;

/**
 * Something that planning asked of a schema, in a form that can be asked again of another
 * connection's.
 *
 * @param path the names that lead from the root to the schema
 * @param name what was looked for, or a pattern for the kinds that list names
 */
record Question(List<String> path, Kind kind, String name, boolean caseSensitive) {
  enum Kind {
    SCHEMA,
    TABLE,
    FUNCTIONS,
    TYPE,
    SCHEMA_NAMES,
    TABLE_NAMES,
    FUNCTION_NAMES,
    TYPE_NAMES,
    LATTICES
  }

  /** The answer where there is no such thing. */
  static final Object ABSENT = List.of();

  /**
   * What a schema answers. Equal answers lead to equal plans. It is null if planning would run a
   * host's code that may do anything, such as a macro that filters rows for the thread's user.
   */
  @Nullable Object answerIn(CalciteSchema schema, RelDataTypeFactory types) {
    return switch (kind) {
      case SCHEMA -> {
        CalciteSchema found = schema.getSubSchema(name, caseSensitive);
        yield found == null
            ? ABSENT
            : List.of(found.name, found.schema.getClass(), List.copyOf(found.getPath()));
      }
      case TABLE -> {
        CalciteSchema.TableEntry found = schema.getTable(name, caseSensitive);
        yield found == null ? ABSENT : TableFacts.of(found, types);
      }
      case FUNCTIONS -> {
        List<@Nullable Object> found =
            schema.getFunctions(name, caseSensitive).stream()
                .<@Nullable Object>map(Question::identify)
                .toList();
        yield found.stream().anyMatch(Objects::isNull) ? null : found;
      }
      case TYPE -> {
        CalciteSchema.TypeEntry found = schema.getType(name, caseSensitive);
        yield found == null ? ABSENT : found.getType().apply(types);
      }
      case SCHEMA_NAMES -> Set.copyOf(schema.subSchemas().getNames(new LikePattern(name)));
      case TABLE_NAMES -> Set.copyOf(schema.tables().getNames(new LikePattern(name)));
      case FUNCTION_NAMES -> List.copyOf(schema.getFunctionNames());
      case TYPE_NAMES -> List.copyOf(schema.getTypeNames());
      case LATTICES -> schema.getLatticeMap().isEmpty() ? ABSENT : null;
    };
  }

  /**
   * Calcite's plain functions are given by their Java code. Its views never change their text, and
   * the names in that text are asked for as they are expanded.
   */
  private static @Nullable Object identify(Function function) {
    if (function instanceof ScalarFunctionImpl scalar) {
      return scalar.method;
    } else if (function instanceof AggregateFunctionImpl aggregate) {
      return aggregate.declaringClass;
    }
    return function.getClass() == ViewTableMacro.class ? new Identity(function) : null;
  }
}
