package dev.sieve.physical.aggregates;

import static java.util.Objects.requireNonNull;

import dev.sieve.codegen.SieveRel;
import dev.sieve.runtime.aggregate.GroupKey;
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

  static boolean canGroup(RelDataType type) {
    return KeyTypes.ofGroup(type, false) != null;
  }

  /** Some of a node's fields. */
  public static List<GroupKey> of(RelNode rel, List<Integer> columns) {
    boolean asBytes = SieveRel.isColumnar(rel);
    return columns.stream()
        .map(rel.getRowType().getFieldList()::get)
        .map(
            field ->
                new GroupKey(
                    field.getIndex(),
                    requireNonNull(KeyTypes.ofGroup(field.getType(), asBytes)),
                    field.getName()))
        .toList();
  }

  /** All of a node's fields. */
  public static List<GroupKey> of(RelNode rel) {
    return of(rel, ImmutableBitSet.range(rel.getRowType().getFieldCount()).asList());
  }
}
