package dev.sieve.optimizer.finetime;

import com.google.common.collect.Lists;
import dev.sieve.scalar.InternalFunction;
import dev.sieve.scalar.TimeFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** The times inside rows, arrays and maps. In one such value, all are exact or none is. */
record NestedTimes(ExactTimes times) {
  static boolean isNested(RelDataType type) {
    return !parts(type).isEmpty();
  }

  /** Whether it is a time that is not exact, or has one inside. */
  static boolean holdsTime(RelDataType type) {
    return ExactTimes.isTime(type) || parts(type).stream().anyMatch(NestedTimes::holdsTime);
  }

  /** Whether a call builds, chooses or opens a nested value, whatever the types inside are. */
  static boolean onlyMovesValues(RexCall call) {
    return switch (call.getKind()) {
      case ROW, ITEM, ARRAY_VALUE_CONSTRUCTOR, MAP_VALUE_CONSTRUCTOR, MAP_KEYS, MAP_VALUES ->
          !hasAny(call.getType());
      case CASE, COALESCE -> isNested(call.getType()) && !hasAny(call.getType());
      case CAST ->
          isNested(call.getType()) && isAlike(call.getType(), call.operands.get(0).getType());
      default -> InternalFunction.passesItems(call.getOperator());
    };
  }

  /** A nested type with all its times exact. */
  RelDataType type(RelDataType declared) {
    RelDataTypeFactory types = times.rex().getTypeFactory();
    List<RelDataType> parts =
        parts(declared).stream().map(part -> holdsTime(part) ? times.type(part) : part).toList();
    RelDataType type =
        switch (declared.getSqlTypeName()) {
          case ARRAY -> types.createArrayType(parts.get(0), -1);
          case MULTISET -> types.createMultisetType(parts.get(0), -1);
          case MAP -> types.createMapType(parts.get(0), parts.get(1));
          default ->
              types.createStructType(declared.getStructKind(), parts, declared.getFieldNames());
        };
    return types.enforceTypeWithNullability(type, declared.isNullable());
  }

  /**
   * A value with a function applied to each time in it.
   *
   * @param functions gives the function for a time's declared type
   * @param operand the second operand of each function
   */
  RexNode apply(
      Function<RelDataType, TimeFunction> functions,
      RexNode operand,
      RexNode value,
      RelDataType declared,
      RelDataType result) {
    RexNode applied = value;
    for (Place place : places(declared, List.of()).toList()) {
      RexNode name = times.rex().makeLiteral(functions.apply(place.type()).name());
      List<RexNode> operands = new ArrayList<>(List.of(applied, name, operand));
      place.steps().forEach(step -> operands.add(times.integer(step)));
      applied = TimeFunction.INSIDE.call(times.rex(), result, operands.toArray(RexNode[]::new));
    }
    return applied;
  }

  private record Place(RelDataType type, List<Integer> steps) {}

  private static Stream<Place> places(RelDataType type, List<Integer> steps) {
    Stream<Place> all =
        ExactTimes.isTime(type) ? Stream.of(new Place(type, steps)) : Stream.empty();
    List<RelDataType> parts = parts(type);
    for (int i = 0; i < parts.size(); i++) {
      List<Integer> further = new ArrayList<>(steps);
      further.add(
          type.isStruct() ? i : i == parts.size() - 1 ? TimeFunction.ITEMS : TimeFunction.KEYS);
      all = Stream.concat(all, places(parts.get(i), further));
    }
    return all;
  }

  private static boolean hasAny(RelDataType type) {
    return type.getSqlTypeName() == SqlTypeName.ANY
        || parts(type).stream().anyMatch(NestedTimes::hasAny);
  }

  /** Whether two types differ at most in their fields' names, and in what may be NULL. */
  private static boolean isAlike(RelDataType a, RelDataType b) {
    List<RelDataType> parts = parts(a);
    List<RelDataType> others = parts(b);
    boolean alike =
        parts.isEmpty()
            ? SqlTypeUtil.equalSansNullability(a, b)
            : a.getSqlTypeName() == b.getSqlTypeName() && parts.size() == others.size();
    for (int i = 0; alike && i < parts.size(); i++) {
      alike = isAlike(parts.get(i), others.get(i));
    }
    return alike;
  }

  private static List<RelDataType> parts(RelDataType type) {
    return type.isStruct()
        ? Lists.transform(type.getFieldList(), RelDataTypeField::getType)
        : Stream.of(type.getComponentType(), type.getKeyType(), type.getValueType())
            .filter(Objects::nonNull)
            .toList();
  }
}
