package dev.sieve.runtime.scalar;

import java.util.List;
import org.apache.calcite.linq4j.function.Function1;
import org.jspecify.annotations.Nullable;

/** A CASE whose branches have both been computed. */
public final class Choices {
  private Choices() {}

  public static @Nullable Object choose(
      boolean condition, @Nullable Object then, @Nullable Object otherwise) {
    return condition ? then : otherwise;
  }

  /** Returns its argument. */
  public static @Nullable Object same(@Nullable Object value) {
    return value;
  }

  /** Applies a function to the items that are not NULL. */
  public static List<@Nullable Object> mapItems(List<?> items, Function1<Object, Object> function) {
    return items.stream()
        .<@Nullable Object>map(item -> item == null ? null : function.apply(item))
        .toList();
  }
}
