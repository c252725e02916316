package dev.sieve.physical.aggregates;

import static java.util.Objects.requireNonNullElse;

import dev.sieve.codegen.SieveRel;
import dev.sieve.runtime.aggregate.GroupKey;
import dev.sieve.runtime.vector.KeyType;
import dev.sieve.scalar.KeyTypes;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Describes the columns by which rows are grouped to the runtime. */
public final class GroupKeys {
  private GroupKeys() {}

  /** Why Sieve cannot group by some fields, or null if it can. */
  public static @Nullable String reasonToDecline(List<RelDataType> types) {
    return types.stream()
        .filter(type -> !canGroup(type))
        .findFirst()
        .map(type -> "Sieve does not hash keys of type " + type)
        .orElse(null);
  }

  private static boolean canGroup(RelDataType type) {
    return KeyTypes.ofGroup(type, false) != null;
  }

  /** Values of a type that Sieve does not know are compared by {@code equals}, as in Calcite. */
  static KeyType typeOf(RelDataType type, boolean asBytes) {
    return requireNonNullElse(KeyTypes.ofGroup(type, asBytes), KeyType.Basic.OBJECT);
  }

  /** Some of a node's fields. */
  public static List<GroupKey> of(RelNode rel, List<Integer> columns) {
    boolean asBytes = SieveRel.isColumnar(rel);
    return columns.stream()
        .map(rel.getRowType().getFieldList()::get)
        .map(
            field ->
                new GroupKey(field.getIndex(), typeOf(field.getType(), asBytes), field.getName()))
        .toList();
  }

  /** All of a node's fields. */
  public static List<GroupKey> of(RelNode rel) {
    return of(rel, ImmutableBitSet.range(rel.getRowType().getFieldCount()).asList());
  }
}
